//! A shared 2D physics room: the server and its command line.
