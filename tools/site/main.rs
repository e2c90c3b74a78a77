//! Writes the JavaScript glue and types of one WebAssembly module: `site MODULE.wasm FOLDER`.
//! `./dev build` runs this, and then `bundle.js` beside it.

use std::{env, error::Error};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        return Err("usage: site MODULE.wasm FOLDER".into());
    };
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(module.contains("/release/"))
        .remove_producers_section(true)
        .generate(folder)?;
    Ok(())
}
