//! The reader of baselines, through `hclx check`. Run it with `-close_fd_mask=3`, since that prints.
#![no_main]

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = std::env::temp_dir().join(format!("hclx-fuzz-baseline-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("main.tf"), "output \"a\" { value = var.b }").unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let baseline = FOLDER.join("baseline.json");
    fs::write(&baseline, bytes).unwrap();
    let check = |flag: &str| {
        hclx::cli::run([
            "hclx".into(),
            "check".into(),
            FOLDER.clone().into(),
            flag.into(),
            baseline.clone().into(),
        ])
    };
    assert!(check("--baseline") <= 1);
    // Whatever the file held, writing it anew accepts the module's one error.
    assert_eq!((check("--write-baseline"), check("--baseline")), (0, 0));
});
