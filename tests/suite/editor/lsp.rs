//! The language server's side of the protocol.

use serde_json::json;

use super::lsp_client::{Client, uri};
use crate::program::hclx;
use crate::support::{Json, folder_with};

fn range(line: u32, start: u32, end: u32) -> Json {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn the_lifecycle_is_kept() {
    let folder = folder_with([]);
    let mut client = Client::start(folder.path());
    assert_eq!(client.request("workspace/symbol", json!({"query": ""}))["error"]["code"], -32002);
    assert_eq!(
        client.request("initialize", json!({"capabilities": {}}))["result"]["serverInfo"]["name"],
        "hclx"
    );
    assert_eq!(client.request("initialize", json!({"capabilities": {}}))["error"]["code"], -32600);
    assert_eq!(client.request("shutdown", Json::Null).get("result"), Some(&Json::Null));
    assert_eq!(client.request("workspace/symbol", json!({"query": ""}))["error"]["code"], -32600);
    assert_eq!(client.exit(), Some(0));
    assert_eq!(Client::ready(folder.path(), json!({})).exit(), Some(1));
}

#[test]
fn a_bad_message_does_not_end_the_server() {
    let folder = folder_with([("main.tf", "locals { a = 1 }")]);
    let (mut client, main) = (Client::ready(folder.path(), json!({})), uri(&folder.path().join("main.tf")));
    client.send("{not json");
    client.wait(|message| message["error"]["code"] == -32700);
    client.send("[1]");
    client.wait(|message| message["error"]["code"] == -32600);
    client.write("Content-Length: many\r\n\r\n{}");
    client.write("Content-Length: 99999999999999\r\n\r\n{}");
    client.notify("textDocument/didOpen", json!({"textDocument": 1}));
    client.change(&main, 2, json!([{"text": "never opened"}]));
    assert_eq!(client.request("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(client.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    let elsewhere = json!({"textDocument": {"uri": "file:///no/such.tf"}});
    assert_eq!(client.request("textDocument/foldingRange", elsewhere)["error"]["code"], -32803);
    assert_eq!(client.ask("hover", &main, 99, 99), Json::Null);
    assert_eq!(client.ask("hover", &main, 0, 9)["contents"]["value"], "local.a: number\n\n= 1");
}

#[test]
fn positions_count_in_the_agreed_encoding() {
    for (encoding, width, mark) in [("utf-8", 4, 3), ("utf-16", 2, 1), ("utf-32", 1, 1)] {
        let folder = folder_with([("a é/main.tf", "")]);
        let mut client =
            Client::ready(folder.path(), json!({"general": {"positionEncodings": ["other", encoding]}}));
        let main = uri(&folder.path().join("a é/main.tf"));
        client.open(&main, "\u{feff}locals { a = 1 }\r\nlocals { b = [\"😀\", local.x] }\r\n");
        assert_eq!(client.diagnostics(&main)[0]["range"], range(1, 18 + width, 25 + width));
        // The second change counts in the result of the first.
        let changes = json!([{"range": range(1, 0, 0), "text": "\r\n"}, {"range": range(2, 24 + width, 25 + width), "text": "a"}]);
        client.change(&main, 2, changes);
        assert_eq!(client.diagnostics(&main), [] as [Json; 0]);
        assert_eq!(
            client.ask("definition", &main, 2, 24 + width),
            json!({"uri": main, "range": range(0, 9 + mark, 10 + mark)})
        );
    }
}

#[test]
fn callers_are_checked_when_a_child_changes() {
    let child = "variable \"port\" {}";
    let folder = folder_with([
        ("a b/main.tf", "module \"m\" {\n source = \"../c\"\n port = 1\n}"),
        ("c/main.tf", child),
    ]);
    let [caller, callee] = ["a b/main.tf", "c/main.tf"].map(|name| uri(&folder.path().join(name)));
    let mut client =
        Client::ready(folder.path(), json!({"workspace": {"workspaceEdit": {"documentChanges": true}}}));
    client.open(&callee, child);
    let changes = client.ask("rename", &callee, 0, 11)["documentChanges"].take();
    assert_eq!(
        changes[0],
        json!({"textDocument": {"uri": caller, "version": null}, "edits": [{"range": range(2, 1, 5), "newText": "new"}]})
    );
    assert_eq!(changes[1]["textDocument"]["version"], 1);
    client.change(&callee, 2, json!([{"text": "variable \"ports\" { default = 1 }"}]));
    assert_eq!(client.diagnostics(&caller)[0]["range"], range(2, 1, 5));
    client.notify("textDocument/didClose", json!({"textDocument": {"uri": callee}}));
    assert_eq!(client.diagnostics(&caller), [] as [Json; 0]);
}

#[test]
fn changes_on_disk_and_to_the_folders_are_followed() {
    let (folder, other) = (folder_with([]), folder_with([("main.tf", "variable \"far\" {}")]));
    let mut client = Client::ready(
        folder.path(),
        json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}),
    );
    client.wait(|message| message["method"] == "client/registerCapability");
    let (main, variables) = (uri(&folder.path().join("unsaved.tf")), folder.path().join("variables.tf"));
    client.open(&main, "output \"o\" { value = var.a }");
    assert_eq!(client.diagnostics(&main)[0]["code"], "undeclared");
    std::fs::write(&variables, "variable \"a\" {}").unwrap();
    client
        .notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": uri(&variables), "type": 1}]}));
    assert_eq!(client.diagnostics(&main), [] as [Json; 0]);
    assert_eq!(client.request("workspace/symbol", json!({"query": "far"}))["result"], json!([]));
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": [{"uri": uri(other.path()), "name": "o"}], "removed": []}}),
    );
    assert_eq!(client.request("workspace/symbol", json!({"query": "far"}))["result"][0]["name"], "var.far");
}

#[test]
fn slow_hovers_hold_up_no_completion_and_can_be_cancelled() {
    let folder = folder_with([]);
    let (mut client, main) = (Client::ready(folder.path(), json!({})), "untitled:Untitled-1");
    client.open(main, "locals { a = [for x in range(999) : [for y in range(999) : sha1(\"${x}${y}${path.cwd}\")]] }\nlocals { b = local. }");
    let at = json!({"textDocument": {"uri": main}, "position": {"line": 0, "character": 9}});
    let hovers = [(); 200].map(|()| client.post("textDocument/hover", at.clone()));
    assert_eq!(client.ask("completion", main, 1, 19)[0]["label"], "a");
    hovers.iter().rev().for_each(|id| client.notify("$/cancelRequest", json!({"id": id})));
    assert_eq!(client.response(hovers[199])["error"]["code"], -32800);
}

#[test]
fn text_from_users_stays_text_in_markdown() {
    let text =
        "variable \"a\" {\n description = \"# [x](http://a) <b>my_name</b>\\n1. *c*\"\n default = \"```\"\n}";
    let folder = folder_with([("main.tf", text)]);
    let mut client =
        Client::ready(folder.path(), json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}}}));
    let hover = client.ask("hover", &uri(&folder.path().join("main.tf")), 0, 10);
    let expected = "```hcl\nvar.a: any\n```\n\n\\# \\[x\\](http://a) \\<b\\>my_name\\</b\\>\n1\\. \\*c\\*\n\n````hcl\n= \"```\"\n````";
    assert_eq!(hover["contents"], json!({"kind": "markdown", "value": expected}));
}

#[test]
fn formatting_changes_only_the_lines_that_need_it() {
    let folder = folder_with([("main.tf", "locals {\n  a = 1\n b=2\n}\n"), ("broken.tf", "a=(\n")]);
    let mut client = Client::ready(folder.path(), json!({}));
    let mut format = |name| {
        let params = json!({"textDocument": {"uri": uri(&folder.path().join(name))}, "options": {"tabSize": 2, "insertSpaces": true}});
        client.request("textDocument/formatting", params)["result"].take()
    };
    let lines = json!({"start": {"line": 2, "character": 0}, "end": {"line": 3, "character": 0}});
    assert_eq!(format("main.tf"), json!([{"range": lines, "newText": "  b = 2\n"}]));
    assert_eq!(format("broken.tf"), json!([]));
}

#[test]
fn diagnostics_obey_the_configuration_and_grey_out_what_is_unused() {
    let text = "variable \"idle\" {}\noutput \"o\" { value = [1][0:1] }";
    for (config, expected) in [
        ("", json!([["non-portable", 2, null], ["unused", 4, [1]]])),
        ("levels = { unused = \"error\", non-portable = \"off\" }", json!([["unused", 1, [1]]])),
    ] {
        let folder = folder_with([(".hclx.hcl", config), ("main.tf", text)]);
        let mut client = Client::ready(folder.path(), json!({}));
        client.open(&uri(&folder.path().join("main.tf")), text);
        let published = client.wait(|message| message["method"] == "textDocument/publishDiagnostics");
        let found = published["params"]["diagnostics"].as_array().unwrap().iter();
        assert_eq!(
            Json::from_iter(found.map(|found| json!([found["code"], found["severity"], found["tags"]]))),
            expected
        );
    }
}

#[test]
fn a_finding_that_is_turned_off_has_no_quick_fix() {
    let text = "output \"o\" { value = [1][0:1] }";
    for (config, has_fix) in [("", true), ("levels = { non-portable = \"off\" }", false)] {
        let folder = folder_with([(".hclx.hcl", config), ("main.tf", text)]);
        let line = json!({"start": {"line": 0, "character": 0}, "end": {"line": 1, "character": 0}});
        let document = json!({"uri": uri(&folder.path().join("main.tf"))});
        let params = json!({"textDocument": document, "range": line, "context": {"diagnostics": []}});
        let answer = Client::ready(folder.path(), json!({})).request("textDocument/codeAction", params);
        assert_eq!(answer["result"] != json!([]), has_fix, "{answer}");
    }
}

#[test]
fn a_new_finding_has_a_quick_fix_although_the_baseline_has_its_like() {
    let text = "output \"o\" { value = [[1][0:1], [1][0:1]] }";
    let folder = folder_with([("main.tf", "output \"o\" { value = [[1][0:1]] }")]);
    assert!(
        hclx(folder.path())
            .args(["check", "--write-baseline", "old.json"])
            .output()
            .unwrap()
            .status
            .success()
    );
    std::fs::write(folder.path().join(".hclx.hcl"), "baseline = \"old.json\"").unwrap();
    let (mut client, main) = (Client::ready(folder.path(), json!({})), uri(&folder.path().join("main.tf")));
    client.open(&main, text);
    let [shown] = &client.diagnostics(&main)[..] else { panic!("one of the two findings is new") };
    let params =
        json!({"textDocument": {"uri": main}, "range": shown["range"], "context": {"diagnostics": []}});
    assert_eq!(client.request("textDocument/codeAction", params)["result"][0]["diagnostics"][0], *shown);
}

#[test]
fn a_change_to_the_nearest_configuration_takes_effect() {
    let text = "variable \"on\" { default = false }\nvariable \"name\" {\n type = string\n default = null\n}\n\
                output \"o\" { value = var.on ? upper(var.name) : \"\" }";
    // The workspace is not the home folder itself, which is trusted.
    let home = folder_with([("work/.hclx.hcl", ""), ("work/app/main.tf", text)]);
    let folder = home.path().join("work");
    let [main, config] = ["app/main.tf", "app/.hclx.hcl"].map(|name| folder.join(name));
    let mut client = Client::start(home.path());
    client.request("initialize", json!({"capabilities": {}, "rootUri": uri(&folder)}));
    client.open(&uri(&main), text);
    assert_eq!(client.diagnostics(&uri(&main)), [] as [Json; 0]);
    let mut configure = |settings: &str, shown_in| {
        std::fs::write(&config, settings).unwrap();
        client.notify(
            "workspace/didChangeWatchedFiles",
            json!({"changes": [{"uri": uri(&config), "type": 2}]}),
        );
        Json::from_iter(client.diagnostics(&uri(shown_in)).iter().map(|found| found["code"].clone()))
    };
    assert_eq!(configure("strict = true", &main), json!(["possible-null"]));
    assert_eq!(configure("strict = false", &main), json!([]));
    // It lies outside the configuration's folder, but came with the workspace.
    let plugins = folder.join("plugins");
    std::fs::create_dir(&plugins).unwrap();
    assert_eq!(configure(&format!("plugin_dirs = [{plugins:?}]"), &config), json!(["invalid-block"]));
}
