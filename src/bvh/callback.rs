//! Trees whose leaves are not shapes, such as instances and volumes.

use super::{
    Leaves, Node, RayRows, Rays, Root, Targets, Visits, Walker,
    stream::{RAY_BITS, going},
};
use crate::math::{Column, Uint, Width, kernel};

/// Hands all visits to one function.
struct Callback<'a, W> {
    w: W,
    visit: &'a mut dyn FnMut(Visits, &mut Rays),
    /// Room for the keys and the targets of a list.
    columns: &'a mut [Column; 2],
}

impl Walker {
    /// Calls `visit` with each leaf that each ray reaches, once, and roughly from near to far. It may shorten the rays.
    pub fn visit_all<W: Width, L>(
        &mut self,
        w: W,
        (nodes, leaves, root): (&[Node], &[L], &Root),
        rays: &mut Rays,
        visit: &mut dyn FnMut(Visits, &mut Rays),
    ) {
        let walker = &mut *self;
        let entering = &*rays;
        kernel!(w, walker.enter(w, (entering, 0..entering.count), root, |_, _| ()));
        let mut columns = self.spare_columns.take().unwrap_or_else(bytemuck::zeroed_box);
        self.walk(w, Targets::new(nodes, leaves), rays, &mut Callback { w, visit, columns: &mut columns });
        self.spare_columns = Some(columns);
    }
}

impl<W: Width> Leaves for Callback<'_, W> {
    fn visit_together(&mut self, leaf: usize, (keys, count): (&[u32], usize), rays: &mut Rays, rows: &mut RayRows) {
        let w = self.w;
        let [kept, targets] = &mut *self.columns;
        let distances = &rays.distance;
        let visits = kernel!(w, {
            let mut end = 0;
            for at in w.groups(count) {
                let keys = Uint::load(w, &keys[at.index()..]);
                let going = going(at, count, keys, (keys & RAY_BITS).gather(&distances.0).as_float());
                kept.pack(w.at(end), keys, going);
                targets.set_uint(at, w.uint(leaf as u32));
                end += going.count();
            }
            Visits { keys: &kept.0, targets: &targets.0, count: end }
        });
        call(self.visit, visits, rays, rows);
    }

    fn visit_apart(&mut self, visits: Visits, rays: &mut Rays, rows: &mut RayRows) {
        call(self.visit, visits, rays, rows);
    }
}

fn call(visit: &mut dyn FnMut(Visits, &mut Rays), visits: Visits, rays: &mut Rays, rows: &mut RayRows) {
    if visits.count > 0 {
        visit(visits, rays);
        visits.iter().for_each(|(ray, _)| rows.set_reach(ray, rays.distance.one(ray)));
    }
}
