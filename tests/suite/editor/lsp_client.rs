//! A client of the real `hclx lsp`.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::json;

use crate::program::hclx;
use crate::support::Json;

pub struct Client {
    process: Child,
    messages: Receiver<Json>,
    /// The messages that came while another was awaited.
    skipped: Vec<Json>,
    count: u32,
}

pub fn uri(path: &Path) -> String {
    format!("file://{}", path.display()).replace(' ', "%20").replace('é', "%C3%A9")
}

impl Client {
    pub fn start(folder: &Path) -> Self {
        let mut process =
            hclx(folder).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            while let Some(Ok(header)) = output.by_ref().lines().next() {
                let mut body = vec![0; header["Content-Length: ".len()..].parse::<usize>().unwrap() + 2];
                output.read_exact(&mut body).unwrap();
                _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        Self { process, messages, skipped: Vec::new(), count: 0 }
    }

    /// Starts a server and initializes it, with `folder` as its one workspace folder.
    pub fn ready(folder: &Path, capabilities: Json) -> Self {
        let (mut client, folders) = (Self::start(folder), json!([{"uri": uri(folder), "name": "w"}]));
        client.request("initialize", json!({"capabilities": capabilities, "workspaceFolders": folders}));
        client.notify("initialized", json!({}));
        client
    }

    pub fn write(&mut self, bytes: &str) {
        self.process.stdin.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.write(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn notify(&mut self, method: &str, params: Json) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request, and gives its id.
    pub fn post(&mut self, method: &str, params: Json) -> u32 {
        self.count += 1;
        self.send(
            &json!({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params}).to_string(),
        );
        self.count
    }

    pub fn response(&mut self, id: u32) -> Json {
        self.wait(|message| message["id"] == id && message["method"].is_null())
    }

    pub fn request(&mut self, method: &str, params: Json) -> Json {
        let id = self.post(method, params);
        self.response(id)
    }

    /// The result of a request about a position. `newName` is there for a rename.
    pub fn ask(&mut self, method: &str, uri: &str, line: u32, character: u32) -> Json {
        let params = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}, "newName": "new"});
        self.request(&format!("textDocument/{method}"), params)["result"].take()
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri, "languageId": "terraform", "version": 1, "text": text}}),
        );
    }

    pub fn change(&mut self, uri: &str, version: u32, changes: Json) {
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": changes}),
        );
    }

    /// The next diagnostics for a file, without the hints.
    pub fn diagnostics(&mut self, uri: &str) -> Vec<Json> {
        let message = self.wait(|message| {
            message["method"] == "textDocument/publishDiagnostics" && message["params"]["uri"] == uri
        });
        message["params"]["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|found| found["severity"] != 4)
            .cloned()
            .collect()
    }

    pub fn wait(&mut self, is_wanted: impl Fn(&Json) -> bool) -> Json {
        loop {
            if let Some(position) = self.skipped.iter().position(&is_wanted) {
                return self.skipped.remove(position);
            }
            let next = self.messages.recv_timeout(Duration::from_secs(60));
            self.skipped.push(next.unwrap_or_else(|error| panic!("{error} after {:#?}", self.skipped)));
        }
    }

    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Json::Null);
        self.process.wait().unwrap().code()
    }
}
