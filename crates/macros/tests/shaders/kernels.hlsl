RWStructuredBuffer<half> values;
[shader("compute")] [numthreads(1, 1, 1)] void clear() { values[0] = 0; }
[shader("compute")] [numthreads(1, 1, 1)] void twice() { values[0] *= __hlsl_dx_compiler + 1; }
