// Lets a column of LiquidFun's plain water fall in a tank, and prints the outcome as `ballroom simulate --json` does.
// Arguments: the tank's width and height; the column's left side, columns and rows; spacing; iterations; ticks.

#include <Box2D/Box2D.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

static void print(const char *key, const b2Vec2 *vectors, int count) {
    std::printf("\"%s\":[", key);
    for (int i = 0; i < count; i++) std::printf("%s[%g,%g]", i ? "," : "", vectors[i].x, vectors[i].y);
    std::printf("]");
}

int main(int count, char **arguments) {
    if (count != 9) return 2;
    auto number = [&](int index) { return std::strtof(arguments[index], nullptr); };
    const float width = number(1), height = number(2), left = number(3), spacing = number(6);
    const int columns = number(4), rows = number(5), iterations = number(7), ticks = number(8);

    b2World world(b2Vec2(0, -9.81f));
    b2BodyDef fixed;
    b2Body *tank = world.CreateBody(&fixed);
    // A thick slab against each side.
    for (b2Vec2 side : {b2Vec2(-1, 0), b2Vec2(1, 0), b2Vec2(0, -1), b2Vec2(0, 1)}) {
        b2Vec2 centre(width / 2 + side.x * (width / 2 + 1), height / 2 + side.y * (height / 2 + 1));
        b2PolygonShape slab;
        slab.SetAsBox(side.x ? 1 : width / 2 + 2, side.y ? 1 : height / 2 + 2, centre, 0);
        tank->CreateFixture(&slab, 0);
    }

    b2ParticleSystemDef kind;
    kind.radius = spacing / (2 * b2_particleStride);
    kind.density = 2;
    b2ParticleSystem *water = world.CreateParticleSystem(&kind);
    for (int i = 0; i < columns * rows; i++) {
        b2ParticleDef particle;
        particle.position.Set(left + (i % columns + 0.5f) * spacing, (i / columns + 0.5f) * spacing);
        water->CreateParticle(particle);
    }

    std::vector<double> times;
    for (int tick = 0; tick < ticks; tick++) {
        auto start = std::chrono::steady_clock::now();
        world.Step(1 / 60.0f, 8, 3, iterations);
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    double mean = std::accumulate(times.begin(), times.end(), 0.0) / ticks;
    std::printf("{\"step_ms\":{\"mean\":%g,\"p50\":%g},\"bodies\":[],\"liquids\":[{", mean, times[ticks / 2]);
    print("positions", water->GetPositionBuffer(), water->GetParticleCount());
    std::printf(",");
    print("velocities", water->GetVelocityBuffer(), water->GetParticleCount());
    std::printf("}]}\n");
}
