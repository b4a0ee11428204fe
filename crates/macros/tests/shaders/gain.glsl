#ifndef GAIN
#define GAIN 0.25
#endif
float gain() { return GAIN; }
