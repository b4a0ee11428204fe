/* The functions link alike from the shared and from the static library, so they need no mark. */

#ifndef GLASSWING_SHADERC_VISIBILITY_H
#define GLASSWING_SHADERC_VISIBILITY_H

#define SHADERC_EXPORT

#endif
