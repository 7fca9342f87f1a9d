/// Compiles as it stands. The test `incomplete_field_list` shows that with one more member it does not.

#include "harness/schema/fields.hpp"

namespace samestep {

struct FieldListProbe {
  int first;
  int second;
#ifdef SAMESTEP_UNLISTED_MEMBER
  int unlisted;
#endif
};
SAMESTEP_FIELDS(FieldListProbe, first, second);

}  // namespace samestep
