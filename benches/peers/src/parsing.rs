//! Parses every `.tf` file below a folder, and checks every module there.

use std::collections::BTreeSet;
use std::path::Path;

use hclx::{Engine, Inputs, Limits, Source, System, syntax};

use crate::Outcome;
use crate::timing::{batch, best_times};

pub fn compare(folder: &Path) -> Outcome {
    let (mut files, limits) = (Vec::new(), Limits::default());
    gather(folder, &mut files)?;
    let found = files.len();
    files.retain(|file| hcl::parse(file.text()).is_ok());
    let bytes: usize = files.iter().map(|file| file.text().len()).sum();
    assert!(bytes > 0, "there are no .tf files in {}", folder.display());
    for file in &files {
        let (body, errors) = syntax::parse_body(file, &limits);
        assert_eq!(errors, []);
        assert_eq!(our_outline(&body), their_outline(&hcl::parse(file.text())?), "{}", file.name());
    }
    let modules: BTreeSet<_> = files.iter().filter_map(|file| Path::new(file.name()).parent()).collect();
    let (engine, inputs) = (Engine::builder().host(System).build()?, Inputs::new());
    let times = best_times(vec![
        batch(|| files.iter().filter(|file| hcl::parse(file.text()).is_ok()).count()),
        batch(|| files.iter().filter(|file| syntax::parse_body(file, &limits).1.is_empty()).count()),
        batch(|| {
            let survey = engine.survey();
            modules.iter().map(|module| survey.check(module, &inputs).len()).sum::<usize>()
        }),
    ]);
    println!("| work on the {} of {found} files that hcl-rs can read | speed |", files.len());
    println!("| --- | --- |");
    let works = ["hcl-rs parses", "hclx parses", "hclx reads, parses and checks, on one thread"];
    for (work, seconds) in works.iter().zip(times) {
        println!("| {work} | {:.0} MB/s |", bytes as f64 / 1e6 / seconds);
    }
    Ok(())
}

fn gather(folder: &Path, files: &mut Vec<Source>) -> Outcome {
    for entry in folder.read_dir()? {
        let (kind, path) = entry.and_then(|entry| Ok((entry.file_type()?, entry.path())))?;
        if kind.is_dir() {
            gather(&path, files)?;
        } else if kind.is_file() && path.extension().is_some_and(|ending| ending == "tf") {
            files.push(Source::new(path.to_string_lossy(), std::fs::read_to_string(&path)?));
        }
    }
    Ok(())
}

/// The names of all attributes and blocks, at every depth.
fn our_outline(body: &syntax::Body) -> String {
    let attributes = body.attributes.iter().map(|attribute| format!("{} ", attribute.name.text));
    let blocks = body.blocks.iter().map(|block| format!("{}({})", block.kind.text, our_outline(&block.body)));
    attributes.chain(blocks).collect()
}

fn their_outline(body: &hcl::Body) -> String {
    let attributes = body.attributes().map(|attribute| format!("{} ", attribute.key));
    let blocks = body.blocks().map(|block| format!("{}({})", block.identifier, their_outline(&block.body)));
    attributes.chain(blocks).collect()
}
