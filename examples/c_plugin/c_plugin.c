/* A small port in C: some vector arithmetic and the first polygon tests, from docs/physics/.
 *
 *   cc -shared -fPIC -O2 -ffp-contract=off -I ../../include c_plugin.c -o libc_plugin.so -lm
 *   samestep sweep --candidate plugin:./libc_plugin.so
 *
 * Every bracket fixes an order of rounding. Leave out the "+ 0.0f" below, and the sweep shows a -0 for a +0. */
#include <math.h>
#include <stdbool.h>

#include "samestep/plugin.h"

typedef samestep_vec Vec;

static const float kEpsilon = 0.0002f;

static Vec add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vec subtract(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vec scale(Vec a, float s) { return (Vec){a.x * s, a.y * s, a.z * s}; }
static float dot(Vec a, Vec b) { return ((a.x * b.x) + (a.y * b.y)) + ((a.z * b.z) + 0.0f); }

static Vec cross(Vec a, Vec b) {
  return (Vec){(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)};
}

static Vec normalize(Vec a) {
  const float length = sqrtf(dot(a, a));
  return (Vec){a.x / length, a.y / length, a.z / length};
}

static samestep_plane make_plane(samestep_list_vec polygon) {
  const Vec* v = polygon.items;
  Vec area = {0, 0, 0};
  for (uint32_t i = 1; i + 1 < polygon.count; ++i)
    area = add(area, cross(subtract(v[i], v[0]), subtract(v[i + 1], v[0])));
  const Vec normal = normalize(area);
  float total = 0;
  for (uint32_t i = 0; i < polygon.count; ++i) total += dot(normal, v[i]);
  return (samestep_plane){normal.x, normal.y, normal.z, -(total / (float)polygon.count)};
}

/* Cuts the sphere with the polygon's plane, and goes round the edges until one decides whether that disc reaches it. */
static bool hits_sphere_quick(samestep_list_vec polygon, samestep_sphere sphere, Vec* contact_point) {
  const samestep_plane plane = make_plane(polygon);
  const Vec normal = {plane.nx, plane.ny, plane.nz};
  const Vec center = {sphere.x, sphere.y, sphere.z};
  const float height = dot(normal, center) + plane.d;
  const float radius = sphere.radius - kEpsilon;
  if (fabsf(height) > radius) return false;
  const float disc_sq = (radius * radius) - (height * height);
  *contact_point = subtract(center, scale(normal, height));

  bool inside = true;
  for (uint32_t i = 0; i < polygon.count; ++i) {
    const Vec from = polygon.items[(i == 0 ? polygon.count : i) - 1];
    const Vec edge = subtract(polygon.items[i], from);
    const Vec to_point = subtract(*contact_point, from);
    const Vec inward = cross(normal, edge);
    const float side = dot(to_point, inward);
    if (side < 0) {
      if (dot(inward, inward) * disc_sq < side * side) return false;
      const float along = dot(to_point, edge);
      if (along >= 0 && along <= dot(edge, edge)) return true;
      inside = false;
    }
    if (dot(to_point, to_point) <= disc_sq) return true;
  }
  return inside;
}

/* Each op takes a batch: an array of its inputs, and as many zeroed outputs. */

static void run_dot(samestep_batch* batch) {
  const samestep_dot_in* in = batch->inputs;
  samestep_dot_out* out = batch->outputs;
  for (uint32_t i = 0; i < batch->count; ++i) out[i].result = dot(in[i].a, in[i].b);
}

static void run_cross(samestep_batch* batch) {
  const samestep_cross_in* in = batch->inputs;
  samestep_cross_out* out = batch->outputs;
  for (uint32_t i = 0; i < batch->count; ++i) out[i].result = cross(in[i].a, in[i].b);
}

static void run_normalize(samestep_batch* batch) {
  const samestep_normalize_in* in = batch->inputs;
  samestep_normalize_out* out = batch->outputs;
  for (uint32_t i = 0; i < batch->count; ++i) out[i].result = normalize(in[i].a);
}

static void run_make_plane(samestep_batch* batch) {
  const samestep_make_plane_in* in = batch->inputs;
  samestep_make_plane_out* out = batch->outputs;
  for (uint32_t i = 0; i < batch->count; ++i) out[i].plane = make_plane(in[i].vertices);
}

static void run_hits_sphere_quick(samestep_batch* batch) {
  const samestep_polygon_hits_sphere_quick_in* in = batch->inputs;
  samestep_polygon_hits_sphere_quick_out* out = batch->outputs;
  for (uint32_t i = 0; i < batch->count; ++i) {
    if (in[i].vertices.count < 3) {
      batch->decline(batch, i, SAMESTEP_SKIPPED, "fewer than three vertices");
      continue;
    }
    out[i].result = hits_sphere_quick(in[i].vertices, in[i].sphere, &out[i].contact_point);
  }
}

const samestep_plugin* samestep_plugin_entry(void) {
  static const samestep_op ops[] = {
      SAMESTEP_OP(dot, run_dot),
      SAMESTEP_OP(cross, run_cross),
      SAMESTEP_OP(normalize, run_normalize),
      SAMESTEP_OP(make_plane, run_make_plane),
      SAMESTEP_OP(polygon_hits_sphere_quick, run_hits_sphere_quick),
  };
  static const samestep_plugin plugin = {
      .size = sizeof plugin,
      .abi_version = SAMESTEP_ABI_VERSION,
      .ops = ops,
      .op_count = sizeof ops / sizeof ops[0],
  };
  return &plugin;
}
