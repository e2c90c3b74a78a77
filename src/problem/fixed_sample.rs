//! The training cost as a function of the weights alone, on points that stay the same from one call to the next.

use super::sample_buffer::SampleBuffer;
use super::{Learning, Subset, Workspace};
use crate::pause::spend;

const MOST_POINTS: usize = 1024;

/// The first training points, a tile of them in each part.
pub(crate) struct FixedSample(pub(super) Vec<SampleBuffer>);

impl Learning {
    /// The points in the fixed sample: the whole training set, unless it is large or endless.
    pub(crate) fn fixed_sample_len(&self) -> usize {
        self.train_len().map_or(MOST_POINTS, |len| len.min(MOST_POINTS))
    }

    pub(crate) async fn fixed_sample(&self) -> FixedSample {
        let (len, tile_len, mut parts) = (self.fixed_sample_len(), self.network().tile_len(), Vec::new());
        for ids in (0..len).step_by(tile_len).map(|first| first..len.min(first + tile_len)) {
            spend(self.data.inputs() * ids.len()).await;
            parts.push(SampleBuffer::of(&self.data, Subset::Train, ids));
        }
        FixedSample(parts)
    }

    /// The mean loss on the sample, plus any penalty.
    pub(crate) async fn cost_on(
        &self,
        sample: &FixedSample,
        weights: &[f32],
        workspace: &mut Workspace,
    ) -> f64 {
        let (network, mut loss) = (self.network(), 0.0);
        let tile = workspace.tile.get_or_insert_with(|| network.new_tile());
        workspace.loaded = None;
        for part in &sample.0 {
            part.load(tile, 0, part.ids.len());
            network.forward(weights, tile).await;
            loss += f64::from(network.loss(tile, 0.0));
        }
        loss / self.fixed_sample_len() as f64 + self.penalty.add(network.layers(), weights, None).await
    }
}
