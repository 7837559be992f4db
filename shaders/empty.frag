// OpenGL ES links no program without a fragment shader, even one that draws only depth.

void main () {}
