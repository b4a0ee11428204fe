// HLSL 2021, with DXC's conventions.

cbuffer Frame : register(b0) {
    float2 resolution;
    float time;
};

template <typename T>
struct Complex {
    T re, im;

    Complex<T> operator+(Complex<T> other) {
        Complex<T> sum = {re + other.re, im + other.im};
        return sum;
    }

    Complex<T> operator*(Complex<T> other) {
        Complex<T> product = {re * other.re - im * other.im, re * other.im + im * other.re};
        return product;
    }

    T norm() { return re * re + im * im; }
};

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float2 p = (uv - 0.5) * float2(resolution.x / resolution.y, 1) * 2;
    Complex<float> z = {p.x, p.y};
    Complex<float> c = {-0.78 + 0.02 * cos(0.4 * time), 0.16 + 0.02 * sin(0.3 * time)};

    int steps = 0;
    for (; steps < 128 && z.norm() < 64; steps++) z = z * z + c;

    float depth = steps < 128 ? (steps + 4 - log2(log2(z.norm()))) / 128 : 1;
    float3 hue = 0.5 + 0.5 * cos(6 * sqrt(depth) + float3(2.2, 2.8, 3.6));
    return float4(hue * saturate(14 * depth), 1);
}
