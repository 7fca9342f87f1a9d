/// The descriptions of the core's own types, each compiled once. Include this to use `type_of`.
#pragma once

#include "core/bodies/body.hpp"
#include "core/math/matrix.hpp"
#include "harness/ops/terrain.hpp"
#include "harness/schema/type_of.hpp"

namespace samestep {

SAMESTEP_DESCRIBED(bool);
SAMESTEP_DESCRIBED(std::uint32_t);
SAMESTEP_DESCRIBED(std::int32_t);
SAMESTEP_DESCRIBED(float);
SAMESTEP_DESCRIBED(double);
SAMESTEP_DESCRIBED(Vec);
SAMESTEP_DESCRIBED(Quat);
SAMESTEP_DESCRIBED(Plane);
SAMESTEP_DESCRIBED(Sphere);
SAMESTEP_DESCRIBED(Matrix);
SAMESTEP_DESCRIBED(CellId);
SAMESTEP_DESCRIBED(LandblockId);
SAMESTEP_DESCRIBED(ModelId);
SAMESTEP_DESCRIBED(ObjectId);
SAMESTEP_DESCRIBED(PolygonId);
SAMESTEP_DESCRIBED(MoverState);
SAMESTEP_DESCRIBED(ObjectState);
SAMESTEP_DESCRIBED(TransientState);
SAMESTEP_DESCRIBED(PlaneSide);
SAMESTEP_DESCRIBED(BoxSide);
SAMESTEP_DESCRIBED(Facing);
SAMESTEP_DESCRIBED(Containment);
SAMESTEP_DESCRIBED(WaterType);
SAMESTEP_DESCRIBED(Outcome);
SAMESTEP_DESCRIBED(InsertType);
SAMESTEP_DESCRIBED(ObjectKind);
SAMESTEP_DESCRIBED(PlacementError);
SAMESTEP_DESCRIBED(Cuts);
SAMESTEP_DESCRIBED(ListedCell);
SAMESTEP_DESCRIBED(StaticName);
SAMESTEP_DESCRIBED(Position);
SAMESTEP_DESCRIBED(Mover);
SAMESTEP_DESCRIBED(Path);
SAMESTEP_DESCRIBED(Contact);
SAMESTEP_DESCRIBED(ObjectSpec);

}  // namespace samestep
