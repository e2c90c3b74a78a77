//! How often a picture is drawn, so that most of a moving race's time goes to training.

use crate::web::js::now;

#[derive(Default)]
pub struct Pace {
    is_fresh: bool,
    rests_until: f64,
}

impl Pace {
    pub fn mark_stale(&mut self) {
        self.is_fresh = false;
    }

    /// Calls `draw` if the picture is stale. While the race moves, it then rests `rest` times as long as that took.
    pub fn draw(&mut self, moving: bool, rest: f64, draw: impl FnOnce()) {
        let start = now();
        self.is_fresh &= !moving;
        if self.is_fresh || (moving && start < self.rests_until) {
            return;
        }
        draw();
        // One drawn in motion is drawn again at rest, for whatever came in the frames between.
        *self = Self { is_fresh: !moving, rests_until: now() + rest * (now() - start) };
    }
}
