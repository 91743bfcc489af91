// Stores reach a lane, a column, and an element within a struct, that are picked at run time.
// expect: 1 9 3 7 8 2 5 6
#version 450
layout(binding = 0) buffer Words { uint words[]; };

struct Row { uvec2 cells[2]; };

void main() {
    uint one = words[63] + 1u;
    uvec3 lanes = uvec3(1, 2, 3);
    lanes[one] = 9u;
    mat2 columns = mat2(1, 2, 3, 4);
    columns[one] = vec2(7, 8);
    Row row = Row(uvec2[](uvec2(1, 2), uvec2(5, 4)));
    row.cells[one][one] = 6u;
    uint results[] = { lanes.x, lanes.y, lanes.z, uint(columns[1].x), uint(columns[1].y), row.cells[0].y, row.cells[1].x, row.cells[1].y };
    for (int i = 0; i < 8; i++) {
        words[i] = results[i];
    }
}
