//! The table of layers in docs/architecture.md is true: each folder of src/ uses only those above it.

use std::fs::{read_dir, read_to_string};
use std::path::Path;

fn source_under(path: &Path) -> String {
    match read_dir(path) {
        Ok(entries) => entries.map(|entry| source_under(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it == "rs") => read_to_string(path).unwrap(),
        Err(_) => String::new(),
    }
}

#[test]
fn imports_run_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let document = read_to_string(root.join("docs/architecture.md")).unwrap();
    let first_cells = document.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0));
    let layers: Vec<&str> = first_cells.filter(|name| root.join("src").join(name).is_dir()).collect();
    assert_eq!(
        layers.len(),
        read_dir(root.join("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir()).count()
    );
    for (place, layer) in layers.iter().enumerate() {
        let source = source_under(&root.join("src").join(layer));
        let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for path in code.split("crate::").skip(1) {
            let group = path.strip_prefix('{').and_then(|group| group.split(';').next());
            for item in group.map_or(vec![path], |group| group.split(',').collect()) {
                let first = item.trim_start().split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
                assert!(!layers[place + 1..].contains(&first), "{layer} uses {first}");
            }
        }
    }
}
