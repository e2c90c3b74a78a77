//! How a saved figure is set.

use serde::Deserialize;
use tsify::Tsify;

use crate::plot::{Figure, Theme, svg};

#[derive(Deserialize, Tsify)]
pub struct Look {
    pub title: String,
    pub width: u32,
    pub height: u32,
    pub theme: Theme,
}

impl Look {
    pub fn svg(&self, figure: &dyn Figure) -> String {
        svg(figure, [self.width, self.height], self.theme)
    }
}
