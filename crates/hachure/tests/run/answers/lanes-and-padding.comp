// An atomic operation may pick a lane, and a store leaves alone the word that follows a vector of three.
// expect: 0 0 9 4 1 2 3 0 5 6 7 0
#version 450
struct Cell { uvec3 at; };
layout(binding = 0) buffer Words { uvec4 counts; Cell cells[2]; coherent uvec2 pick; };

void main() {
    atomicAdd(counts[pick.y + 2u], 9u);
    counts.w = 4u;
    Cell first = Cell(uvec3(1u, 2u, 3u));
    cells = Cell[2](first, Cell(first.at + 4u));
}
