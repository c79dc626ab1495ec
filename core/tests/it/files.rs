//! Writes on a disk in memory that fails, or dies, at each step in turn.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

use trueup::edit::Digest;
use trueup::files::{Access, Change, Content, Disk, Kind, Root, Verdict};
use trueup::{Effort, ErrorCode};

/// A folder has no text.
#[derive(Default)]
struct Memory {
    files: RefCell<BTreeMap<String, Option<String>>>,
    steps: Cell<usize>,
    failing: RefCell<std::ops::Range<usize>>,
    process: Cell<u32>,
    clock: Cell<u64>,
}

impl Memory {
    fn with(text: &str) -> Self {
        let files = [("r/.".into(), None), ("r/a".into(), Some(text.into()))];
        Self { files: RefCell::new(files.into()), ..Self::default() }
    }

    fn step(&self) -> io::Result<()> {
        let step = self.steps.replace(self.steps.get() + 1);
        if self.failing.borrow().contains(&step) { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    fn get(&self, path: &str) -> io::Result<Option<String>> {
        self.files.borrow().get(path).cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn set(&self, path: &str, text: Option<String>) {
        self.files.borrow_mut().insert(path.into(), text);
    }

    fn write(&self, old: &str, new: &str) -> trueup::Result<String> {
        let (expected, content) = (Some(Digest::of(old)), Content::Text(new));
        let change = Change {
            path: "a",
            expected,
            content,
            earlier: None,
            checks_syntax: true,
            effort: Effort::Standard,
        };
        Ok(Root::new(self, "r")?.write(&[change])?.remove(0).commit.unwrap()?.transaction)
    }
}

impl Disk for Memory {
    fn kind(&self, path: &str) -> io::Result<Kind> {
        self.step()?;
        Ok(self.get(path)?.map_or(Kind::Folder, |text| Kind::File(text.len() as u64)))
    }

    fn read(&self, path: &str, _: usize) -> io::Result<Vec<u8>> {
        self.step()?;
        Ok(self.get(path)?.unwrap().into())
    }

    fn create(&self, path: &str, text: &str, _: Access<'_>) -> io::Result<()> {
        self.step()?;
        if self.get(path).is_ok() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.set(path, Some(text[..text.len() / 2].into()));
        self.step().map(|()| self.set(path, Some(text.into())))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let text = self.get(from)?;
        self.remove(from).map(|()| self.set(to, text))
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        self.step().map(|()| _ = self.files.borrow_mut().remove(path))
    }

    fn make_folder(&self, path: &str, _: Access<'_>) -> io::Result<()> {
        self.step().map(|()| self.set(path, None))
    }

    fn list(&self, path: &str) -> io::Result<Vec<String>> {
        self.step()?;
        Ok(self
            .files
            .borrow()
            .keys()
            .filter_map(|it| Some(it.strip_prefix(path)?.strip_prefix('/')?.into()))
            .collect())
    }

    fn sync_folder(&self, _: &str) -> io::Result<()> {
        self.step()
    }

    fn now(&self) -> u64 {
        self.clock.get()
    }

    fn pause(&self, milliseconds: u64) {
        self.clock.set(self.clock.get() + milliseconds);
    }

    fn process(&self) -> Option<(String, u32)> {
        Some(("here".into(), self.process.get()))
    }

    fn is_running(&self, id: u32) -> bool {
        id == self.process.get()
    }
}

#[test]
fn a_failure_at_any_step_leaves_a_whole_file_and_recovery_tells_which() {
    let whole = Memory::with("old");
    whole.write("old", "new").unwrap();
    println!("a write has {} steps", whole.steps.get());
    for step in 0..whole.steps.get() {
        for (end, is_edited_later) in [(step + 1, false), (usize::MAX, false), (usize::MAX, true)] {
            let disk = Memory::with("old");
            disk.failing.replace(step..end);
            let is_written = disk.write("old", "new").is_ok();
            assert_eq!(disk.get("r/a").unwrap().unwrap(), if is_written { "new" } else { "old" });
            disk.failing.take();
            disk.process.set(1);
            if is_edited_later {
                disk.set("r/a", Some("later".into()));
            }
            let kinds: Vec<_> =
                Root::new(&disk, "r").unwrap().recover().unwrap().iter().map(|it| it.kind).collect();
            assert_eq!(kinds == [Verdict::Finalized], is_written, "step {step}");
            assert!(!kinds.contains(&Verdict::Corrupt));
            assert!(disk.files.borrow().keys().all(|path| !path.ends_with(".tmp") && !path.contains("lock")));
            disk.write(&disk.get("r/a").unwrap().unwrap(), "next").unwrap();
        }
    }
}

#[test]
fn the_journal_is_bounded_and_a_strange_lock_runs_out() {
    let disk = Memory::with("0");
    (0..300).for_each(|number| _ = disk.write(&number.to_string(), &(number + 1).to_string()).unwrap());
    assert_eq!(Root::new(&disk, "r").unwrap().recover().unwrap().len(), 256);
    disk.set("r/.trueup/lock-0-elsewhere-7", Some(String::new()));
    assert_eq!(disk.write("300", "x").unwrap_err().code(), ErrorCode::Busy);
    disk.pause(20_000);
    disk.write("300", "x").unwrap();
}
