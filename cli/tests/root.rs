//! The file tools of the native command, on real files and with real processes.

#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};
use trueup::edit::Digest;

fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn start(root: &Path, tool: &str, arguments: Value) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_trueup"));
    command.args(["call", tool, "--json", "--root"]).arg(root).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(arguments.to_string().as_bytes()).unwrap();
    child
}

/// The result, or the code of the error.
fn call(root: &Path, tool: &str, arguments: Value) -> Value {
    let output: Value =
        serde_json::from_slice(&start(root, tool, arguments).wait_with_output().unwrap().stdout).unwrap();
    output.get("result").unwrap_or(&output["error"]["code"]).clone()
}

fn change(path: &str, old: &str, new: &str) -> Value {
    json!({"path": path, "expected_digest": Digest::of(old), "replacement": new})
}

#[test]
fn a_write_keeps_what_the_file_had_and_can_be_undone() {
    let (root, old) = (folder("keeps"), "\u{feff}a = 1\r\nb = 2\r\n");
    let file = root.join("x.py");
    fs::write(&file, old).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o751)).unwrap();
    assert_eq!(call(&root, "read_file", json!({"path": "./x.py"}))["source"], old);
    assert_eq!(call(&root, "apply_file", change("x.py", "other", "")), "STALE_DIGEST");
    assert_eq!(call(&root, "apply_file", json!({"path": "x.py", "replacement": ""})), "STALE_DIGEST");
    assert_eq!(call(&root, "apply_file", change("x.py", old, "a = = 1\n"))["status"], "unresolved");
    let lot = json!({"files": [{"path": "y", "replacement": ""}, change("x.py", "other", "")]});
    assert_eq!(call(&root, "commit_files", lot), "STALE_DIGEST");
    assert_eq!(call(&root, "recover_files", json!({})), json!([]));
    assert_eq!(fs::read_dir(&root).unwrap().count(), 1);

    let first =
        call(&root, "apply_file", change("x.py", old, "a = 1\nb = 3\n"))["commit"]["transaction"].clone();
    let mut stale = change("x.py", old, "a = 0\nb = 2\n");
    stale["rebase_from"] = json!({"source": old});
    let second = call(&root, "apply_file", stale)["commit"]["transaction"].clone();
    assert_eq!(fs::read_to_string(&file).unwrap(), "\u{feff}a = 0\r\nb = 3\r\n");
    assert_eq!(call(&root, "undo_file", json!({"transaction": first})), "STALE_DIGEST");
    for transaction in [second, first] {
        call(&root, "undo_file", json!({"transaction": transaction}));
    }
    assert_eq!(fs::read_to_string(&file).unwrap(), old);
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o751);

    let made = call(&root, "commit_files", json!({"files": [{"path": "new/y", "replacement": "y"}]}));
    assert_eq!(fs::read_to_string(root.join("new/y")).unwrap(), "y");
    call(&root, "undo_file", json!({"transaction": made[0]["commit"]["transaction"]}));
    assert!(!root.join("new/y").exists());
}

#[test]
fn no_path_leaves_the_root() {
    let outside = folder("outside");
    let root = outside.join("root");
    fs::create_dir(&root).unwrap();
    symlink(&outside, root.join("up")).unwrap();
    symlink(outside.join("x"), root.join("link")).unwrap();
    for path in
        ["../x", "a/../../x", "up/x", "link", "..\\x", ".TRUEUP/x", "", outside.join("x").to_str().unwrap()]
    {
        assert_eq!(call(&root, "read_file", json!({"path": path})), "PATH_REFUSED", "{path}");
        assert_eq!(call(&root, "apply_file", json!({"path": path, "replacement": ""})), "PATH_REFUSED");
    }
    symlink(&outside, root.join(".trueup")).unwrap();
    assert_eq!(call(&root, "apply_file", json!({"path": "a", "replacement": ""})), "PATH_REFUSED");
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 1);
}

#[test]
fn of_writers_that_race_one_wins() {
    let root = folder("race");
    fs::write(root.join("a"), "old").unwrap();
    let writers: Vec<_> =
        (0..8).map(|it| start(&root, "apply_file", change("a", "old", &it.to_string()))).collect();
    assert_eq!(writers.into_iter().map(|mut it| it.wait().unwrap()).filter(|it| it.success()).count(), 1);
}

#[test]
fn two_hundred_kills_leave_a_whole_file_and_recovery_tells_which() {
    let (root, mut old) = (folder("kills"), "0\n".repeat(5000));
    fs::write(root.join("a"), &old).unwrap();
    let began = Instant::now();
    call(&root, "apply_file", change("a", &old, &old));
    let (mut delay, mut finalized, mut stopped) = (began.elapsed(), 1, 0);
    for round in 1..=200 {
        let new = format!("{round}\n").repeat(5000);
        let mut writer = start(&root, "apply_file", change("a", &old, &new));
        std::thread::sleep(delay);
        writer.kill().unwrap();
        writer.wait().unwrap();
        let now = fs::read_to_string(root.join("a")).unwrap();
        assert!(now == old || now == new);
        // The kills close in on the moment of the rename, however fast the machine is.
        delay = delay.mul_f64(if now == new { 0.85 } else { 1.15 });
        finalized += usize::from(now == new);
        let entries = call(&root, "recover_files", json!({}));
        let count =
            |kind: &str| entries.as_array().unwrap().iter().filter(|entry| entry["kind"] == kind).count();
        assert_eq!(
            (count("finalized"), count("corrupt"), fs::read_dir(&root).unwrap().count()),
            (finalized, 0, 2)
        );
        (stopped, old) = (count("not_applied"), now);
    }
    println!("{} kills came after the rename, and {stopped} between the entry and the rename", finalized - 1);
    assert!(finalized > 1 && finalized < 201);
}
