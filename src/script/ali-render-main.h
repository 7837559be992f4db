#pragma once

/* The whole of `alidade render`, whose own name is the first argument. Returns the exit status. */
int ali_render_main (int argc, char **argv);
