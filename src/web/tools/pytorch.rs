//! Copy as PyTorch.

use magrad::Result;
use magrad::export::pytorch::optimizer_class;
use magrad::optimizer::OptimizerSpec;
use wasm_bindgen::prelude::wasm_bindgen;

/// A racer as Python source, from its `opt` text and its rule.
#[wasm_bindgen]
pub fn pytorch_class(opt: &str, rule: &str, steps: u32) -> Result<String> {
    let spec = match opt.strip_prefix("custom:") {
        Some(settings) => {
            OptimizerSpec::from_rule(rule).and_then(|mut spec| spec.apply(settings).map(|()| spec))
        }
        None => OptimizerSpec::parse(opt),
    };
    optimizer_class(&spec?, steps.into())
}
