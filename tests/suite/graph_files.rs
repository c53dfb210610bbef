//! Tests of graph_files.
