vec3 tone(vec3 light) {
    return light / (light + 1.0);
}
