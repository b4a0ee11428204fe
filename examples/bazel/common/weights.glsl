#pragma once

float weight(int distance) { return exp(-float(distance * distance) / float(TAPS)); }
