//! What racers are called in charts, tables and sentences.

use super::Experiment;

impl Experiment {
    /// Each racer's title, with whatever tells it from others of the same title: `SGD (lr=10)`.
    pub fn racer_labels(&self) -> Vec<String> {
        self.racer_labels_without(None)
    }

    /// The same, leaving out a parameter that a study varies.
    pub fn racer_labels_without(&self, varied: Option<&str>) -> Vec<String> {
        let titles: Vec<String> = self.racers.iter().map(|entry| entry.optimizer.title()).collect();
        let texts: Vec<String> = self.racers.iter().map(|entry| entry.optimizer.to_string()).collect();
        let settings = |racer: usize| texts[racer].split([':', ',']).skip(1);
        let describe = |racer: usize| {
            let namesakes = || (0..titles.len()).filter(|&other| titles[other] == titles[racer]);
            let is_shared = |own: &str| namesakes().all(|other| settings(other).any(|theirs| theirs == own));
            let telling: Vec<&str> =
                settings(racer).filter(|own| !is_shared(own) && own.split('=').next() != varied).collect();
            if telling.is_empty() {
                titles[racer].clone()
            } else {
                format!("{} ({})", titles[racer], telling.join(", "))
            }
        };
        let described: Vec<String> = (0..titles.len()).map(describe).collect();
        let number =
            |(racer, label): (usize, &String)| match described.iter().filter(|&other| other == label).count()
            {
                1 => label.clone(),
                _ => format!("{label} #{}", racer + 1),
            };
        described.iter().enumerate().map(number).collect()
    }
}
