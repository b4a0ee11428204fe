/* A library needs a source. Projects set options on glslang's targets, which CMake allows only on real libraries. */
extern const char glasswing_placeholder;
const char glasswing_placeholder = 0;
