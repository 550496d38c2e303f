//! Workspaces for tests, written as one text. `--- path` starts a file, and `$0` is the cursor.

use std::sync::Arc;

use hclx::ide::Workspace;
use hclx::schema::{
    ArgumentKind, ArgumentSchema, BlockSchema, NestedBlock, Nesting, Presence, SchemaKind, SchemaRequest,
    SchemaTable,
};
use hclx::{Edit, Engine, Inputs, Location, Type};

pub struct Fixture {
    pub workspace: Workspace,
    pub files: Vec<(String, String)>,
    /// The file with the cursor, or else the first.
    pub path: String,
    pub offset: usize,
}

impl Fixture {
    /// Text before the first `---` is `/w/main.tf`.
    pub fn new(text: &str) -> Self {
        let text =
            if text.starts_with("--- ") { format!("\n{text}") } else { format!("\n--- main.tf\n{text}") };
        let parts = text.split("\n--- ").skip(1).map(|part| part.split_once('\n').unwrap());
        let mut files: Vec<_> = parts.map(|(name, text)| (format!("/w/{name}"), text.to_owned())).collect();
        let marked = files.iter().find_map(|(path, text)| Some((path.clone(), text.find("$0")?)));
        let (path, offset) = marked.unwrap_or((files[0].0.clone(), 0));
        let mut workspace = Workspace::new(&engine(), Inputs::new());
        workspace.set_folders(vec!["/w".into()]);
        for (path, text) in &mut files {
            *text = text.replace("$0", "");
            workspace.set_text(&*path, text);
        }
        Self { workspace, files, path, offset }
    }

    /// All files after the edits, in the form that [`Fixture::new`] reads.
    pub fn edited(&self, edits: &[Edit]) -> String {
        let files = self.files.iter().map(|(path, text)| {
            let (mut text, mut own) = (
                text.clone(),
                Vec::from_iter(edits.iter().filter(|edit| edit.location.source.name() == path)),
            );
            own.sort_by_key(|edit| std::cmp::Reverse(edit.location.span));
            own.iter().for_each(|edit| text.replace_range(edit.location.span.range(), &edit.replacement));
            format!("\n--- {}\n{text}", &path[3..])
        });
        String::from_iter(files).trim_start_matches("\n--- main.tf").trim_start_matches('\n').to_owned()
    }
}

/// A place as `file:line:column`.
pub fn place(location: &Location) -> String {
    location.to_string().trim_start_matches("/w/").to_owned()
}

/// An engine that knows the resource type `cloud_server`.
fn engine() -> Engine {
    let argument = |name: &str, ty, presence| {
        let mut argument = ArgumentSchema::new(ArgumentKind::Value(ty), presence);
        argument.description = format!("The {name}.").as_str().into();
        (name.into(), argument)
    };
    let (mut disk, mut server) = (BlockSchema::default(), BlockSchema::default());
    disk.arguments.extend([argument("size", Type::Number, Presence::Optional)]);
    server.arguments.extend([
        argument("id", Type::String, Presence::Computed),
        argument("name", Type::String, Presence::Required),
        argument("labels", Type::map(Type::String), Presence::Optional),
    ]);
    server.blocks.insert("disk".into(), NestedBlock::new(Nesting::List, disk));
    let table = Arc::new(SchemaTable::new().with(SchemaKind::Resource, "cloud_server", server));
    let source =
        move |request: &SchemaRequest| request.address().ends_with("/cloud").then(|| table.clone() as _);
    Engine::builder().schemas(source).build().unwrap()
}
