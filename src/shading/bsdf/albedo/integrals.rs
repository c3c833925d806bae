//! What the tables hold, by integration in f64. It shares no code with the lobes.

use std::f64::consts::{PI, TAU};

/// The points of a Fibonacci lattice.
const POINTS: u32 = 4181;
const GOLDEN: f64 = 0.618_033_988_749_894_9;

/// The mean of `integrand` over the unit square.
fn mean(integrand: impl Fn(f64, f64) -> f64) -> f64 {
    let at = |step: f64| integrand(step / f64::from(POINTS), (step * GOLDEN).fract());
    (0..POINTS).map(|step| at(f64::from(step) + 0.5)).sum::<f64>() / f64::from(POINTS)
}

/// The reflectance, and `eta` times the cosine of the refracted ray.
fn fresnel(cosine: f64, eta: f64) -> (f64, f64) {
    let through = (eta * eta - 1.0 + cosine * cosine).max(0.0).sqrt();
    let across = (cosine - through) / (cosine + through);
    let within = (eta * eta * cosine - through) / (eta * eta * cosine + through);
    ((across * across + within * within) / 2.0, through)
}

/// A GGX surface, seen at an angle with this `cosine`.
#[derive(Clone, Copy)]
pub struct GgxReference {
    pub cosine: f64,
    pub alpha: f64,
}

impl GgxReference {
    fn lambda(self, cosine: f64) -> f64 {
        ((1.0 + self.alpha.powi(2) * (cosine.powi(-2) - 1.0)).sqrt() - 1.0) / 2.0
    }

    /// The chance that light which leaves a visible facet at this `cosine` with the normal meets no other.
    fn g2_over_g1(self, cosine: f64) -> f64 {
        let seen = 1.0 + self.lambda(self.cosine);
        if cosine > 0.0 { seen / (seen + self.lambda(cosine)) } else { 0.0 }
    }

    /// The mean over visible facets of a function of their cosines with the view and with the normal.
    fn over_facets(self, integrand: impl Fn(f64, f64) -> f64) -> f64 {
        let sine = (1.0 - self.cosine.powi(2)).sqrt();
        let length = (sine * self.alpha).hypot(self.cosine);
        let view_x = sine * self.alpha / length;
        let view_z = self.cosine / length;
        mean(|height, turn| {
            let z = 1.0 - height * (1.0 + view_z);
            let radius = (1.0 - z * z).sqrt();
            let (sin, cos) = (turn * PI).sin_cos();
            let facet = [(view_x + radius * cos) * self.alpha, radius * sin * self.alpha, view_z + z];
            let length = facet.iter().map(|it| it * it).sum::<f64>().sqrt();
            integrand((facet[0] * sine + facet[2] * self.cosine) / length, facet[2] / length)
        })
    }

    /// The light that leaves after one bounce, if facets reflect `reflectance` of it by their cosine.
    pub fn reflected(self, reflectance: impl Fn(f64) -> f64) -> f64 {
        self.over_facets(|cosine, up| reflectance(cosine) * self.g2_over_g1(2.0 * cosine * up - self.cosine))
    }

    pub fn mirror(self) -> f64 {
        self.reflected(|_| 1.0)
    }

    pub fn mean_fresnel(self, ior: f64) -> f64 {
        self.reflected(|cosine| fresnel(cosine, ior).0) / self.mirror()
    }

    pub fn mean_schlick(self) -> f64 {
        self.reflected(|cosine| (1.0 - cosine).powi(5)) / self.mirror()
    }

    /// The light that leaves glass on either side, if partial reflections are `specular` times as strong.
    pub fn glass(self, eta: f64, specular: f64) -> f64 {
        self.over_facets(|cosine, up| {
            let (reflectance, through) = fresnel(cosine, eta);
            let reflectance = if through > 0.0 { reflectance * specular } else { 1.0 };
            let reflected = self.g2_over_g1(2.0 * cosine * up - self.cosine);
            let refracted = self.g2_over_g1(((self.cosine - (cosine - through) * up) / eta).min(1.0));
            reflectance * reflected + (1.0 - reflectance) * refracted
        })
    }

    /// The albedo of white sheen, as KHR_materials_sheen gives its formulas.
    pub fn sheen(self) -> f64 {
        let share = (1.0 - self.alpha).powi(2);
        let ends =
            [(21.5473, 25.3245), (3.82987, 3.32435), (0.19823, 0.16801), (-1.9776, -1.27393), (-4.32054, -4.85967)];
        let [a, b, c, d, e] = ends.map(|(rough, smooth)| rough + (smooth - rough) * share);
        let fit = |x: f64| a / (1.0 + b * x.powf(c)) + d * x + e;
        let lambda = |x: f64| if x < 0.5 { fit(x) } else { 2.0 * fit(0.5) - fit(1.0 - x) }.exp();
        let seen = 1.0 + lambda(self.cosine);
        mean(|up, turn| {
            let along = ((1.0 - up * up) * (1.0 - self.cosine.powi(2))).sqrt() * (turn * PI).cos();
            let sine_squared = 1.0 - (up + self.cosine).powi(2) / (2.0 + 2.0 * (along + up * self.cosine));
            let d = (2.0 + 1.0 / self.alpha) * sine_squared.max(0.0).powf(0.5 / self.alpha) / TAU;
            TAU * d / (4.0 * self.cosine * (seen + lambda(up)))
        })
    }
}
