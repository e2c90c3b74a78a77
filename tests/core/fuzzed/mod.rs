//! Replays the fuzzer's starting inputs, which must be accepted, and its finds, which must not crash.

mod check;

#[test]
fn kept_inputs_still_pass() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/fuzz");
    let files: Vec<_> = std::fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
    assert!(files.len() >= 5);
    for file in files {
        let name = file.file_name().into_string().unwrap();
        let accepted = check::check(&std::fs::read(file.path()).unwrap()).is_some();
        assert!(accepted || name.starts_with("found-"), "{name} was refused");
    }
}
