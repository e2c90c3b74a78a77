//! Which step should be on screen, and how fast that moves.

/// At normal speed the first ten steps, where MAGrad spikes, take as long as the rest of the first 300.
const OPENING_STEPS: [f64; 2] = [10.0, 300.0];
const OPENING_SECONDS: f64 = 1.5;
const REMAINING_SECONDS: f64 = 9.0;

pub struct Playback {
    pub playing: bool,
    /// 1 is normal; infinite is as fast as the device can go.
    pub speed: f64,
    /// The step that the racers are at, or are on their way to.
    pub goal: u64,
    /// The step at which play last began.
    pub played_from: u64,
    /// Where the clock says that they should be, between steps.
    position: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self { playing: false, speed: 1.0, goal: 0, played_from: 0, position: 0.0 }
    }
}

impl Playback {
    pub fn aim_at(&mut self, step: u64) {
        (self.goal, self.played_from, self.position) = (step, step, step as f64);
    }

    /// Lets `seconds` pass, and gives the step that is now due.
    pub fn due_after(&mut self, seconds: f64, steps: u64) -> u64 {
        if !self.playing {
            return self.goal;
        }
        if self.speed.is_infinite() {
            return steps;
        }
        // A device that fell behind does not owe the steps it missed.
        let position = self.goal as f64 + self.position.fract();
        let [first, second] = OPENING_STEPS;
        // A short race, as on a landscape, would be over before it could be watched.
        let hurried = ((second - first) / OPENING_SECONDS).min(steps as f64 / REMAINING_SECONDS);
        let opening_rate = (first / OPENING_SECONDS).max(if position < first { 0.0 } else { hurried });
        let later_rate = if position < second { 0.0 } else { (steps as f64 - second) / REMAINING_SECONDS };
        self.position = position + opening_rate.max(later_rate) * self.speed * seconds;
        steps.min(self.position as u64)
    }

    /// The step at the right edge of the charts: zoomed in on the opening, and easing out after each part.
    pub fn window(&self, steps: u64) -> u64 {
        let [first, second] = OPENING_STEPS;
        let at = self.goal as f64 + self.position.fract();
        let window = match self.goal {
            0 if !self.playing => return steps,
            _ if at <= second => (at * at / first).clamp(first, second),
            _ => at * at / second,
        };
        steps.min(window as u64)
    }
}
