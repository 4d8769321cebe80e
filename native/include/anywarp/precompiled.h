// The main file of a precompiled header. All that it holds comes from -include.
