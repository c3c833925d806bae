//! Many shapes of one kind as plain data, and what lets all other code treat the kinds alike.

use super::{Shape, with_shape_lists};
use crate::math::Bounds;
use glam::{DAffine3, Vec2, Vec3};

/// The form in which a stage holds shapes in bulk. Each is named once, in [`with_shape_lists`].
pub(crate) trait ShapeList: Sync {
    /// One of them as it is traced.
    type Shape: Shape;
    /// All that a world has of them, in its own coordinates, while its trees are built.
    type Pool: Default + Sync;
    /// What `spherule info` calls them.
    const PLURAL: &'static str;
    /// The memory that one needs while it is read and its tree is built.
    const BYTES_EACH: u64;
    /// Whether each has a number of its own in the `id` layer.
    const ARE_OBJECTS: bool = false;
    /// Whether one is still of its kind after an uneven scale. If not, such a copy is an instance.
    const SCALES_UNEVENLY: bool = false;

    fn count(&self) -> usize;

    /// The centres and radii of balls whose convex hull holds the shape at `index`.
    fn hull(&self, index: usize) -> impl IntoIterator<Item = (Vec3, f32)>;

    /// All of its data, for the fingerprint that checkpoints store.
    fn contents(&self) -> Vec<Content<'_>>;

    /// Names what is wrong with data that was given in code.
    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }

    /// Adds them to `pool`, after `transform`.
    fn append_to(self, pool: &mut Self::Pool, transform: &DAffine3);

    fn shape(pool: &Self::Pool, index: usize) -> Self::Shape;

    /// The form in which the shape at `index` is sampled if it glows. With none, only bounces find its light.
    fn outline(_pool: &Self::Pool, _index: usize) -> Option<Outline> {
        None
    }

    /// Frees what the trees now hold.
    fn release(pool: &mut Self::Pool) {
        *pool = Self::Pool::default();
    }

    /// A box around the shape at `index`.
    #[inline]
    fn bounds_of(&self, index: usize) -> Bounds {
        let around = |(center, radius): (Vec3, f32)| Bounds::around([center.into()]).widened(radius.abs().into());
        self.hull(index).into_iter().map(around).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// A piece of [`ShapeList::contents`].
pub(crate) enum Content<'a> {
    Name(&'static str),
    Number(f32),
    Column(&'a [u8]),
}

/// The forms of surface on which a light sample can pick a point.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outline {
    /// x, y, z and radius; and its motion.
    Sphere([f32; 4], Vec3),
    /// The ends and the radius.
    Capsule([Vec3; 2], f32),
    /// A corner and two edges.
    Quad([Vec3; 3]),
    /// The corners and their UVs.
    Triangle([Vec3; 3], [Vec2; 3]),
    /// The corners and both sets of their UVs.
    TwiceMappedTriangle([Vec3; 3], [[Vec2; 3]; 2]),
}

/// A type for each kind of list.
pub(crate) trait Family {
    type Of<L: ShapeList>;
}

/// The place of a kind of list among the others.
pub(crate) trait Listed: ShapeList + Sized {
    const KIND: Kind;

    fn of<F: Family>(all: &PerList<F>) -> &F::Of<Self>;

    fn of_mut<F: Family>(all: &mut PerList<F>) -> &mut F::Of<Self>;
}

macro_rules! define {
    ([] $($(#[$doc:meta])* $List:ident),*) => {
        /// Many shapes of one kind.
        #[derive(Debug, Clone)]
        #[non_exhaustive]
        pub enum Shapes {
            $($(#[$doc])* $List(super::$List),)*
        }

        /// The types that [`Shapes`] holds.
        pub(crate) mod types {
            pub use crate::shapes::{$($List),*};
        }

        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Kind {
            $($List,)*
        }

        /// One value for each kind of list.
        #[expect(non_snake_case)]
        pub(crate) struct PerList<F: Family> {
            $(pub $List: F::Of<super::$List>,)*
        }

        $(impl Listed for super::$List {
            const KIND: Kind = Kind::$List;

            fn of<F: Family>(all: &PerList<F>) -> &F::Of<Self> {
                &all.$List
            }

            fn of_mut<F: Family>(all: &mut PerList<F>) -> &mut F::Of<Self> {
                &mut all.$List
            }
        })*
    };
}
with_shape_lists!(define[]);

/// `per_list!(L => body)` is the [`PerList`] of what `body` gives with each kind of list as the type `L`, in order.
macro_rules! per_list {
    ([$L:ident, $body:expr] $($(#[$doc:meta])* $List:ident),*) => {
        $crate::shapes::PerList { $($List: {
            type $L = $crate::shapes::$List;
            $body
        }),* }
    };
    ($L:ident => $body:expr) => {
        $crate::shapes::with_shape_lists!($crate::shapes::per_list[$L, $body])
    };
}

/// `for_each_list!(L => body)` runs `body` with each kind of list as the type `L`, in order.
macro_rules! for_each_list {
    ([$L:ident, $body:expr] $($(#[$doc:meta])* $List:ident),*) => {{
        $({
            type $L = $crate::shapes::$List;
            $body;
        })*
    }};
    ($L:ident => $body:expr) => {
        $crate::shapes::with_shape_lists!($crate::shapes::for_each_list[$L, $body])
    };
}

/// `match_list!(shapes, list: L => body)` is `body` for the `list` that [`Shapes`] holds, whose type is `L`.
macro_rules! match_list {
    ([$shapes:expr, $list:pat, $L:ident, $body:expr] $($(#[$doc:meta])* $List:ident),*) => {
        match $shapes {
            $($crate::shapes::Shapes::$List($list) => {
                type $L = $crate::shapes::$List;
                $body
            })*
        }
    };
    ($shapes:expr, $list:tt: $L:ident => $body:expr) => {
        $crate::shapes::with_shape_lists!($crate::shapes::match_list[$shapes, $list, $L, $body])
    };
}
pub(crate) use {for_each_list, match_list, per_list};

impl Shapes {
    /// How many shapes there are.
    pub fn count(&self) -> usize {
        match_list!(self, list: L => L::count(list))
    }

    /// A box around the shape at `index`.
    #[inline]
    pub fn bounds_of(&self, index: usize) -> Bounds {
        match_list!(self, list: L => L::bounds_of(list, index))
    }

    /// A box around them all.
    pub fn bounds(&self) -> Bounds {
        let of_runs = crate::parallel::map(self.count(), |run| {
            run.map(|index| self.bounds_of(index)).filter(Bounds::is_finite).fold(Bounds::EMPTY, Bounds::union)
        });
        of_runs.into_iter().fold(Bounds::EMPTY, Bounds::union)
    }

    /// What `spherule info` calls them.
    pub(crate) fn plural(&self) -> &'static str {
        match self {
            Self::Quadrics(quadrics) => quadrics.form.plural(),
            _ => match_list!(self, _: L => L::PLURAL),
        }
    }

    /// The centre and about the radius of each, if they stand for particles.
    pub(crate) fn spheres(&self) -> Option<&[[f32; 4]]> {
        match self {
            Self::Cloud(spheres) | Self::Quadrics(super::Quadrics { spheres, .. }) => Some(spheres),
            _ => None,
        }
    }
}
