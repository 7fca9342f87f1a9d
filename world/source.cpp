#include "world/source.hpp"
