//! Imports run one way: between the folders of src/, as docs/architecture.md orders them, and between their files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{read_dir, read_to_string};
use std::path::Path;

/// The folders whose files may still import each other in a circle.
const WITH_CYCLES: &[&str] = &["problem", "race", "plot"];

/// Module names from the crate's root, such as `["study", "suite"]`, and perhaps then an item's.
type Name = Vec<String>;

/// Every path that one file spells out.
#[derive(Default)]
struct Paths {
    used: Vec<Name>,
    /// Those after `pub use`. They give a name another home, and are not a use of it.
    exported: Vec<Name>,
}

impl Paths {
    fn in_code(code: &str) -> Self {
        let code = code.split("#[cfg(test)]\nmod tests").next().unwrap();
        let code: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let spaced = |letter| if is_word(letter) { String::from(letter) } else { format!(" {letter} ") };
        let code: String = code.join("\n").replace("::", "§").chars().map(spaced).collect();
        let (mut tokens, mut paths) = (code.split_whitespace().peekable(), Self::default());
        let (mut is_public, mut is_export) = (false, false);
        while let Some(&token) = tokens.peek() {
            is_export = token != ";" && (is_export || (is_public && token == "use"));
            is_public = token != ";" && (is_public || token == "pub");
            Self::read(
                &mut tokens,
                Name::new(),
                if is_export { &mut paths.exported } else { &mut paths.used },
            );
        }
        paths
    }

    /// Reads `a::b`, or `a::{b, c::d}`, or else passes over one token.
    fn read<'a>(
        tokens: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>,
        mut path: Name,
        found: &mut Vec<Name>,
    ) {
        path.extend(tokens.next().map(String::from));
        if tokens.next_if_eq(&"§").is_none() {
            found.extend((path.len() > 1).then_some(path));
        } else if tokens.next_if_eq(&"{").is_some() {
            while tokens.next_if_eq(&"}").is_none() {
                Self::read(tokens, path.clone(), found);
                tokens.next_if_eq(&",");
            }
        } else {
            Self::read(tokens, path, found);
        }
    }
}

#[derive(Default)]
struct Crate(BTreeMap<Name, Paths>);

impl Crate {
    fn read() -> Self {
        let mut files = Self::default();
        files.add(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        files
    }

    fn add(&mut self, folder: &Path, parent: &[String]) {
        for path in read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let mut name = parent.to_vec();
            let stem = path.file_stem().unwrap().to_str().unwrap();
            name.extend((!["mod", "lib"].contains(&stem)).then(|| stem.to_owned()));
            if path.is_dir() {
                self.add(&path, &name);
            } else if path.extension().is_some_and(|it| it == "rs") && stem != "tests" {
                self.0.insert(name, Paths::in_code(&read_to_string(&path).unwrap()));
            }
        }
    }

    /// The file that defines what `path` names in `file`.
    fn home(&self, file: &[String], path: &[String]) -> Name {
        let Some((first, rest)) = path.split_first() else { return file.to_vec() };
        let child = [file, &path[..1]].concat();
        match first.as_str() {
            "crate" => self.home(&[], rest),
            "super" => self.home(&file[..file.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.home(&child, rest),
            _ => match self.0[file].exported.iter().find(|export| export.last() == Some(first)) {
                Some(export) => self.home(file, export),
                None => file.to_vec(),
            },
        }
    }

    fn imports(&self, file: &Name) -> BTreeSet<Name> {
        self.0[file].used.iter().map(|path| self.home(file, path)).filter(|home| home != file).collect()
    }

    /// A chain of imports that starts with `trail`, and comes back to one of its files.
    fn cycle(&self, trail: &[Name], cleared: &mut BTreeSet<Name>) -> Option<String> {
        let (file, earlier) = trail.split_last()?;
        if let Some(start) = earlier.iter().position(|it| it == file) {
            return Some(trail[start..].iter().map(|it| it.join("::")).collect::<Vec<_>>().join(" → "));
        }
        cleared.insert(file.clone()).then_some(())?;
        let mut beside = self.imports(file).into_iter().filter(|import| import.first() == file.first());
        beside.find_map(|import| self.cycle(&[trail, &[import]].concat(), cleared))
    }

    fn cycle_in(&self, folder: &str) -> Option<String> {
        let mut files = self.0.keys().filter(|file| file.first().is_some_and(|it| it == folder));
        let mut cleared = BTreeSet::new();
        files.find_map(|file| self.cycle(std::slice::from_ref(file), &mut cleared))
    }
}

/// The folders of src/, in the order of the table in docs/architecture.md.
fn layers() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let document = read_to_string(root.join("docs/architecture.md")).unwrap();
    let first_cells = document.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0));
    let layers: Vec<&str> = first_cells.filter(|name| root.join("src").join(name).is_dir()).collect();
    assert_eq!(
        layers.len(),
        read_dir(root.join("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir()).count()
    );
    layers.into_iter().map(String::from).collect()
}

#[test]
fn a_folder_uses_only_those_above_it() {
    let (files, layers) = (Crate::read(), layers());
    let place = |file: &Name| layers.iter().position(|layer| Some(layer) == file.first());
    for (file, paths) in files.0.iter().filter(|(file, _)| place(file).is_some()) {
        for home in paths.used.iter().chain(&paths.exported).map(|path| files.home(file, path)) {
            assert!(place(&home) <= place(file), "{} uses {}", file.join("::"), home.join("::"));
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let (files, mut folders) = (Crate::read(), layers());
    folders.retain(|folder| !WITH_CYCLES.contains(&folder.as_str()));
    let cycles: Vec<String> = folders.iter().filter_map(|folder| files.cycle_in(folder)).collect();
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn a_cycle_is_found_however_its_paths_are_spelt() {
    let cycle = |last: &str| {
        let code = [
            ("", ""),
            ("f", "mod a; mod b; mod c; pub use a::A; pub(crate) use {b::B, c::C};"),
            ("f a", "use super::{\n    b::{self, B},\n};"),
            ("f b", "fn b() -> crate::f::C {}"),
            ("f c", last),
        ];
        let file = |(name, code): (&str, &str)| {
            (name.split_whitespace().map(String::from).collect(), Paths::in_code(code))
        };
        Crate(code.map(file).into()).cycle_in("f")
    };
    for last in ["use super::A;", "use crate::{Error, f::a::A};", "const C: u8 = super::a::size();"] {
        assert_eq!(cycle(last).as_deref(), Some("f::a → f::b → f::c → f::a"), "{last}");
    }
    assert_eq!(cycle("/// Like [`super::A`].\npub struct C;"), None);
}
