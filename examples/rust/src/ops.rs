//! Each op's input taken apart, and its output put together. `samestep ops NAME` lists the fields.

use crate::json::{object, Json};
use crate::math::{vec3, Frame, Plane, Quat, Sphere, Vec3};
use crate::polygon::Polygon;

type Answer = fn(&Json) -> Json;

pub const OPS: &[(&str, Answer)] = &[
    ("dot", |x| result(x["a"].vec().dot(x["b"].vec()))),
    ("cross", |x| result(x["a"].vec().cross(x["b"].vec()))),
    ("length", |x| result(x["a"].vec().length())),
    ("length_sq", |x| result(x["a"].vec().length_sq())),
    ("normalize", |x| result(x["a"].vec().normalize())),
    ("negate", |x| result(-x["a"].vec())),
    ("divide", |x| result(x["a"].vec() / x["s"].float())),
    ("lerp", |x| result(x["a"].vec().lerp(x["b"].vec(), x["t"].float()))),
    ("try_normalize", |x| {
        let unit = x["v"].vec().try_normalize();
        object! { small: unit.is_none(), v: unit.unwrap_or(x["v"].vec()) }
    }),
    ("quat_mul", |x| result(x["a"].quat() * x["b"].quat())),
    ("rotate", |x| result(x["q"].quat().rotate(x["v"].vec()))),
    ("unrotate", |x| result(x["q"].quat().unrotate(x["v"].vec()))),
    ("local_to_global", |x| result(x["frame"].frame().local_to_global(x["p"].vec()))),
    ("global_to_local", |x| result(x["frame"].frame().global_to_local(x["p"].vec()))),
    ("combine", |x| result(x["a"].frame().combine(x["b"].frame()))),
    ("make_plane", |x| object! { plane: polygon(x).plane }),
    ("polygon_hits_sphere", |x| {
        let (hit, point) = polygon(x).hits_sphere(x["sphere"].sphere());
        object! { result: hit, contact_point: point.unwrap_or_default() }
    }),
    ("moving_sphere_hits", |x| {
        let (hit, overlaps) = polygon(x).moving_sphere_hits(x["sphere"].sphere(), x["movement"].vec());
        object! { result: hit, hit_polygon: overlaps }
    }),
    ("walkable_hits_sphere", |x| {
        result(polygon(x).walkable_hits_sphere(x["sphere"].sphere(), x["up"].vec(), x["walkable_allowance"].float()))
    }),
    ("check_walkable", |x| result(polygon(x).check_walkable(x["sphere"].sphere(), x["up"].vec(), x["small"].flag()))),
    ("find_crossed_edge", |x| {
        let normal = polygon(x).find_crossed_edge(x["sphere"].sphere().center, x["up"].vec());
        object! { result: normal.is_some(), normal: normal.unwrap_or_default() }
    }),
    ("adjust_sphere_to_plane", |x| {
        let before = (x["sphere"].sphere(), x["walk_interp"].float());
        let after = polygon(x).adjust_sphere_to_plane(before.0, x["movement"].vec(), before.1);
        let (sphere, walk_interp) = after.unwrap_or(before);
        object! { result: after.is_some(), sphere: sphere, walk_interp: walk_interp }
    }),
    ("push_out_of_polygon", |x| {
        let sphere = x["sphere"].sphere();
        let companion = (x["companion"] != Json::Null).then(|| x["companion"].sphere());
        let (solid, check) = (x["center_solid"].flag(), x["check_center"].flag());
        let offset = polygon(x).push_out(sphere.center, x["radius"].float(), solid, check);
        let moved = |sphere: Sphere| Sphere { center: sphere.center + offset, ..sphere };
        object! { sphere: moved(sphere), companion: companion.map(moved) }
    }),
    ("time_to_touch", |x| {
        object! { time: polygon(x).time_to_touch(x["radius"].float(), x["start"].vec(), x["movement"].vec()) }
    }),
    ("point_in_polygon", |x| result(polygon(x).contains(x["point"].vec()))),
    ("polygon_hits_ray", |x| {
        let (hit, time) = polygon(x).hits_ray(x["sides"] == Json::Number(0.0), x["point"].vec(), x["dir"].vec());
        object! { result: hit, time: time }
    }),
];

fn result(value: impl Into<Json>) -> Json {
    object! { result: value.into() }
}

fn polygon(input: &Json) -> Polygon {
    Polygon::new(input["vertices"].items().iter().map(Json::vec).collect())
}

/// Floats travel as their bits in hex. Those of a vector, quaternion, plane or sphere share one string.
impl Json {
    fn floats<const N: usize>(&self) -> [f32; N] {
        let mut words = self.as_str().expect("a string of floats").split(' ');
        [(); N].map(|()| f32::from_bits(u32::from_str_radix(words.next().expect("a float"), 16).expect("hex digits")))
    }

    fn from_floats(floats: &[f32]) -> Json {
        Json::String(floats.iter().map(|float| format!("{:08x}", float.to_bits())).collect::<Vec<_>>().join(" "))
    }

    fn flag(&self) -> bool {
        *self == Json::Bool(true)
    }

    fn float(&self) -> f32 {
        self.floats::<1>()[0]
    }

    fn vec(&self) -> Vec3 {
        let [x, y, z] = self.floats();
        vec3(x, y, z)
    }

    fn quat(&self) -> Quat {
        let [w, x, y, z] = self.floats();
        Quat { w, x, y, z }
    }

    fn sphere(&self) -> Sphere {
        let [x, y, z, radius] = self.floats();
        Sphere { center: vec3(x, y, z), radius }
    }

    fn frame(&self) -> Frame {
        Frame { origin: self["origin"].vec(), orientation: self["orientation"].quat() }
    }
}

macro_rules! into_json {
    ($($value:ident: $type:ty => $json:expr;)*) => {
        $(impl From<$type> for Json {
            fn from($value: $type) -> Json {
                $json
            }
        })*
    };
}

into_json! {
    f: f32 => Json::from_floats(&[f]);
    f: f64 => Json::String(format!("{:016x}", f.to_bits()));
    v: Vec3 => Json::from_floats(&[v.x, v.y, v.z]);
    q: Quat => Json::from_floats(&[q.w, q.x, q.y, q.z]);
    p: Plane => Json::from_floats(&[p.normal.x, p.normal.y, p.normal.z, p.d]);
    s: Sphere => Json::from_floats(&[s.center.x, s.center.y, s.center.z, s.radius]);
    f: Frame => object! { origin: f.origin, orientation: f.orientation };
}
