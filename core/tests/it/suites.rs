//! The public conformance data, which lies beside the repository and never in it.

use std::path::{Path, PathBuf};

/// The folder of a suite, or `None` after a message, so that the test can skip. In CI, where the shared
/// folder is there, a missing suite fails the test instead.
pub fn locate(name: &str) -> Option<PathBuf> {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    let suite = shared.join("suites").join(name);
    if suite.exists() {
        return Some(suite);
    }
    let in_ci = std::env::var("CI").is_ok_and(|value| value == "true");
    assert!(!(in_ci && shared.exists()), "the suite {name} is missing from ../shared/suites");
    eprintln!("skipped: ../shared/suites/{name} is absent");
    None
}

/// Every file under a folder, at any depth, in order of path.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries.into_iter().flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}
