//! Adam (Kingma and Ba), with weight decay apart from the gradient and a rate that falls to zero.

pub struct Adam {
    /// For each weight, the running mean of its gradient and of the gradient's square.
    means: Vec<f32>,
    squares: Vec<f32>,
    rate: f32,
    decay: f32,
    steps: usize,
    taken: usize,
}

impl Adam {
    pub fn new(weights: usize, rate: f32, decay: f32, steps: usize) -> Self {
        Self { means: vec![0.0; weights], squares: vec![0.0; weights], rate, decay, steps, taken: 0 }
    }

    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32]) {
        let rate = self.rate * (1.0 - self.taken as f32 / self.steps as f32);
        self.taken += 1;
        let unbias = (1.0 - 0.999_f32.powi(self.taken as i32)).recip();
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, slope), (mean, square)) in weights.iter_mut().zip(gradient).zip(moments) {
            // The tiny term keeps the moments of an idle weight from becoming subnormal, which is slow.
            *mean += 0.1 * (slope - *mean) + 1e-20;
            *square += 0.001 * (slope * slope - *square) + 1e-30;
            *weight -= rate * (*mean / ((*square * unbias).sqrt() + 1e-8) + self.decay * *weight);
        }
    }
}
