//! Vectors, quaternions, frames and planes, after docs/physics/arithmetic.md.
//!
//! Rust neither fuses nor reorders float operations, so a formula that is written as the reference gives it has the
//! reference's bits. A vector crate would choose its own order.

use std::ops::{Add, Div, Mul, Neg, Sub};

pub const EPSILON: f32 = 0.0002;

#[derive(Clone, Copy, Default)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

pub const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3 { x, y, z }
}

impl Add for Vec3 {
    type Output = Vec3;
    fn add(self, b: Vec3) -> Vec3 {
        vec3(self.x + b.x, self.y + b.y, self.z + b.z)
    }
}

impl Sub for Vec3 {
    type Output = Vec3;
    fn sub(self, b: Vec3) -> Vec3 {
        vec3(self.x - b.x, self.y - b.y, self.z - b.z)
    }
}

impl Mul<f32> for Vec3 {
    type Output = Vec3;
    fn mul(self, s: f32) -> Vec3 {
        vec3(self.x * s, self.y * s, self.z * s)
    }
}

impl Div<f32> for Vec3 {
    type Output = Vec3;
    fn div(self, s: f32) -> Vec3 {
        vec3(self.x / s, self.y / s, self.z / s)
    }
}

impl Neg for Vec3 {
    type Output = Vec3;
    fn neg(self) -> Vec3 {
        vec3(-self.x, -self.y, -self.z)
    }
}

impl Vec3 {
    /// Adding zero turns -0 into +0.
    pub fn dot(self, b: Vec3) -> f32 {
        (self.x * b.x + self.y * b.y) + (self.z * b.z + 0.0)
    }

    pub fn cross(self, b: Vec3) -> Vec3 {
        vec3(self.y * b.z - self.z * b.y, self.z * b.x - self.x * b.z, self.x * b.y - self.y * b.x)
    }

    pub fn length_sq(self) -> f32 {
        self.dot(self)
    }

    pub fn length(self) -> f32 {
        self.length_sq().sqrt()
    }

    pub fn normalize(self) -> Vec3 {
        self / self.length()
    }

    /// None if it is small. It multiplies where `normalize` divides, and so rounds differently.
    pub fn try_normalize(self) -> Option<Vec3> {
        let length = self.length();
        if length < EPSILON {
            return None;
        }
        Some(self * (1.0 / length))
    }

    pub fn lerp(self, b: Vec3, t: f32) -> Vec3 {
        self * (1.0 - t) + b * t
    }
}

#[derive(Clone, Copy)]
pub struct Quat {
    pub w: f32,
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Mul for Quat {
    type Output = Quat;
    fn mul(self, b: Quat) -> Quat {
        let a = self;
        Quat {
            w: a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
            x: a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            y: a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            z: a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        }
    }
}

impl Quat {
    /// The vector goes in with w = 1, which cancels only in exact arithmetic.
    pub fn rotate(self, v: Vec3) -> Vec3 {
        let conjugate = Quat { w: self.w, x: -self.x, y: -self.y, z: -self.z };
        let turned = self * (Quat { w: 1.0, x: v.x, y: v.y, z: v.z } * conjugate);
        vec3(turned.x, turned.y, turned.z)
    }

    /// By the transposed matrix, so it does not undo `rotate` to the bit.
    pub fn unrotate(self, v: Vec3) -> Vec3 {
        let Quat { w, x, y, z } = self;
        let row = |a: f32, b: f32, c: f32| v.x * a + v.y * b + v.z * c + 0.0;
        vec3(
            row(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)),
            row(2.0 * (x * y - w * z), 1.0 - 2.0 * (z * z + x * x), 2.0 * (y * z + w * x)),
            row(2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (y * y + x * x)),
        )
    }
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: Vec3,
    pub orientation: Quat,
}

impl Frame {
    pub fn local_to_global(self, p: Vec3) -> Vec3 {
        self.origin + self.orientation.rotate(p)
    }

    pub fn global_to_local(self, p: Vec3) -> Vec3 {
        self.orientation.unrotate(p - self.origin)
    }

    pub fn combine(self, inner: Frame) -> Frame {
        Frame { origin: self.local_to_global(inner.origin), orientation: self.orientation * inner.orientation }
    }
}

#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: Vec3,
    pub d: f32,
}

impl Plane {
    pub fn distance(self, p: Vec3) -> f32 {
        self.normal.dot(p) + self.d
    }

    /// When a ray meets it, which may be before its start. None if it runs along it.
    pub fn ray_time(self, point: Vec3, dir: Vec3) -> Option<f32> {
        let k = dir.dot(self.normal);
        if k.abs() < EPSILON {
            return None;
        }
        Some(self.distance(point) * (-1.0 / k))
    }
}

#[derive(Clone, Copy)]
pub struct Sphere {
    pub center: Vec3,
    pub radius: f32,
}
