//! A convex polygon against a sphere or a point, after docs/physics/polygons.md.
//!
//! A NaN fails every comparison, so each test keeps the sense in which the reference writes it.

use crate::math::{Plane, Sphere, Vec3, EPSILON};

pub struct Polygon {
    vertices: Vec<Vec3>,
    pub plane: Plane,
}

/// An edge as seen from a point in the polygon's plane.
struct Edge {
    along: Vec3,
    to_point: Vec3,
    inward: Vec3,
    side: f32,
}

impl Edge {
    fn beyond(&self, radius_sq: f32) -> bool {
        self.inward.length_sq() * radius_sq < self.side * self.side
    }

    fn alongside(&self) -> bool {
        (0.0..=self.along.length_sq()).contains(&self.to_point.dot(self.along))
    }

    fn at_corner(&self, radius_sq: f32) -> bool {
        self.to_point.length_sq() <= radius_sq
    }
}

impl Polygon {
    pub fn new(vertices: Vec<Vec3>) -> Polygon {
        let fan = vertices.windows(2).skip(1).map(|pair| (pair[0] - vertices[0]).cross(pair[1] - vertices[0]));
        let normal = fan.fold(Vec3::default(), |sum, area| sum + area).normalize();
        // Not `sum()`, which starts from -0.
        let total = vertices.iter().fold(0.0, |total, &vertex| total + normal.dot(vertex));
        Polygon { plane: Plane { normal, d: -(total / vertices.len() as f32) }, vertices }
    }

    /// The first runs from the last vertex to the first.
    fn edges(&self, point: Vec3) -> impl Iterator<Item = Edge> + '_ {
        self.vertices.last().into_iter().chain(&self.vertices).zip(&self.vertices).map(move |(&from, &to)| {
            let (along, to_point) = (to - from, point - from);
            let inward = self.plane.normal.cross(along);
            Edge { along, to_point, inward, side: to_point.dot(inward) }
        })
    }

    /// Whether the sphere overlaps it, and the point of its plane under the centre if the sphere cuts that.
    pub fn hits_sphere(&self, sphere: Sphere) -> (bool, Option<Vec3>) {
        if self.vertices.is_empty() {
            return (true, None);
        }
        let height = self.plane.distance(sphere.center);
        let radius = sphere.radius - EPSILON;
        if height.abs() > radius {
            return (false, None);
        }
        let point = sphere.center - self.plane.normal * height;
        let is_inside = self.edges(point).all(|edge| edge.side >= 0.0);
        (is_inside || self.rim_meets_disc(point, radius * radius - height * height), Some(point))
    }

    fn rim_meets_disc(&self, center: Vec3, radius_sq: f32) -> bool {
        for edge in self.edges(center) {
            if edge.side < 0.0 && edge.beyond(radius_sq) {
                return false;
            }
            if (edge.side < 0.0 && edge.alongside()) || edge.at_corner(radius_sq) {
                return true;
            }
        }
        false
    }

    /// Whether a sphere at the end of `movement` moves into it, and whether it overlaps it at all.
    pub fn moving_sphere_hits(&self, sphere: Sphere, movement: Vec3) -> (bool, bool) {
        let overlaps = self.hits_sphere(sphere).0;
        let moves_away = movement.dot(self.plane.normal) >= 0.0;
        (overlaps && !moves_away, overlaps)
    }

    pub fn walkable_hits_sphere(&self, sphere: Sphere, up: Vec3, allowance: f32) -> bool {
        let is_steep = up.dot(self.plane.normal) <= allowance;
        !is_steep && self.hits_sphere(sphere).0
    }

    /// Whether it lies under the sphere, at any depth.
    pub fn check_walkable(&self, sphere: Sphere, up: Vec3, small: bool) -> bool {
        let tilt = self.plane.normal.dot(up);
        if tilt < EPSILON {
            return false;
        }
        let radius_sq = sphere.radius * sphere.radius * if small { 0.25 } else { 1.0 };
        for edge in self.edges(self.project(sphere.center, up, tilt)) {
            if edge.side < 0.0 {
                return !edge.beyond(radius_sq) && edge.alongside();
            }
            if edge.at_corner(radius_sq) {
                break;
            }
        }
        true
    }

    /// The inward unit normal of the first edge that the centre has passed.
    pub fn find_crossed_edge(&self, center: Vec3, up: Vec3) -> Option<Vec3> {
        let tilt = self.plane.normal.dot(up);
        if tilt.abs() < EPSILON {
            return None;
        }
        let crossed = self.edges(self.project(center, up, tilt)).find(|edge| edge.side < 0.0)?;
        Some(crossed.inward * (1.0 / crossed.inward.length()))
    }

    fn project(&self, point: Vec3, up: Vec3, tilt: f32) -> Vec3 {
        point - up * (self.plane.distance(point) / tilt)
    }

    /// Backs the sphere up until it touches the plane. Gives it and the new `walk_interp`.
    pub fn adjust_sphere_to_plane(&self, sphere: Sphere, movement: Vec3, walk_interp: f32) -> Option<(Sphere, f32)> {
        let height = self.plane.distance(sphere.center);
        let approach = movement.dot(self.plane.normal);
        if approach.abs() <= EPSILON {
            return None;
        }
        let gap = if approach < 0.0 { height - sphere.radius } else { -sphere.radius - height };
        let given_back = gap / approach;
        let interp = (1.0 - given_back) * walk_interp;
        if interp >= walk_interp || interp < -0.5 {
            return None;
        }
        Some((Sphere { center: sphere.center - movement * given_back, ..sphere }, interp))
    }

    /// How far to move a sphere at `center` to clear the plane.
    pub fn push_out(&self, center: Vec3, radius: f32, center_solid: bool, check_center: bool) -> Vec3 {
        let height = self.plane.distance(center);
        let radius = if check_center && (center_solid || height <= 0.0) { -radius } else { radius };
        self.plane.normal * (radius - height)
    }

    pub fn time_to_touch(&self, radius: f32, start: Vec3, movement: Vec3) -> f64 {
        let height = self.plane.distance(start);
        if height.abs() < radius {
            return 1.0;
        }
        let approach = movement.dot(self.plane.normal);
        if approach.abs() < EPSILON {
            return 0.0;
        }
        let touching = if movement.length_sq() <= radius * radius { -radius } else { radius };
        f64::from((touching - height) / approach)
    }

    pub fn contains(&self, point: Vec3) -> bool {
        !self.edges(point).any(|edge| edge.side < 0.0)
    }

    /// Whether a ray hits it, and when the ray meets its plane.
    pub fn hits_ray(&self, one_sided: bool, point: Vec3, dir: Vec3) -> (bool, f32) {
        if one_sided && self.plane.normal.dot(dir) > 0.0 {
            return (false, 0.0);
        }
        match self.plane.ray_time(point, dir) {
            Some(time) => (time >= 0.0 && self.contains(point + dir * time), time),
            None => (false, 0.0),
        }
    }
}
