//! Loads a job file in the style of Nomad: ordered blocks with labels, variables, locals and `dynamic`.
//!
//! ```text
//! cargo run --example job
//! ```

use hclx::{Engine, Error, Inputs, Located, PlainFiles, Source};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Job {
    task: Vec<Located<Task>>,
}

#[derive(Deserialize)]
struct Task {
    #[serde(rename = "$label")]
    name: String,
    #[serde(flatten)]
    driver: Driver,
}

#[derive(Deserialize)]
#[serde(tag = "driver", rename_all = "lowercase")]
enum Driver {
    Exec { command: String },
    Docker { image: String, port: Vec<Port> },
}

#[derive(Deserialize)]
struct Port {
    #[serde(rename = "$label")]
    name: String,
    number: u16,
}

fn main() -> Result<(), Error> {
    let options = PlainFiles::new().variable_blocks().locals_blocks().dynamic_blocks();
    let engine = Engine::builder().plain_files(options).build()?;
    let file = engine.load_plain(&Source::new("job.hcl", include_str!("job.hcl")));
    let job: Job = file.deserialize(&Inputs::new())?;

    for Located { value: Task { name, driver }, location } in job.task {
        let line = location.map_or(0, |location| location.start().line);
        match driver {
            Driver::Exec { command } => println!("line {line}: {name} runs {command}"),
            Driver::Docker { image, port } => {
                let ports = Vec::from_iter(port.iter().map(|port| format!("{}={}", port.name, port.number)));
                println!("line {line}: {name} starts {image} with {}", ports.join(", "));
            }
        }
    }
    Ok(())
}
