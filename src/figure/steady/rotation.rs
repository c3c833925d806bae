//! The rotation that best lays one set of points on another, by Horn's quaternion method.

use glam::{DMat3, DMat4, DQuat, DVec4};

/// The weight of a wish not to turn at all. It settles the twist about a line, which no points on that line can.
const INERTIA: f64 = 1e-7;
/// Jacobi's method doubles its digits with each sweep, so these are plenty.
const SWEEPS: usize = 12;

/// `products` is the sum over the points of `target * sourceᵀ`, with both measured from their centres.
pub(super) fn best(products: DMat3) -> DQuat {
    let size = products.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
    if !size.is_normal() {
        return DQuat::IDENTITY;
    }
    let [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = (products / size + DMat3::IDENTITY * INERTIA).to_cols_array_2d();
    let matrix = DMat4::from_cols_array_2d(&[
        [xx - yy - zz, xy + yx, zx + xz, yz - zy],
        [xy + yx, yy - xx - zz, yz + zy, zx - xz],
        [zx + xz, yz + zy, zz - xx - yy, xy - yx],
        [yz - zy, zx - xz, xy - yx, xx + yy + zz],
    ]);
    DQuat::from_vec4(leading_eigenvector(matrix)).normalize()
}

fn leading_eigenvector(mut symmetric: DMat4) -> DVec4 {
    let mut vectors = DMat4::IDENTITY;
    for [p, q] in [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]].repeat(SWEEPS) {
        let cotangent = (symmetric.col(q)[q] - symmetric.col(p)[p]) / (2.0 * symmetric.col(p)[q]);
        if cotangent.is_finite() {
            let tangent = cotangent.signum() / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
            let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
            let mut turn = DMat4::IDENTITY;
            *turn.col_mut(p) = (DVec4::AXES[p] - DVec4::AXES[q] * tangent) * cosine;
            *turn.col_mut(q) = (DVec4::AXES[q] + DVec4::AXES[p] * tangent) * cosine;
            symmetric = turn.transpose() * symmetric * turn;
            vectors *= turn;
        }
    }
    vectors.col(DVec4::from([0, 1, 2, 3].map(|at| symmetric.col(at)[at])).max_position())
}
