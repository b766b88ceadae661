// Only depth is kept.
void main() {
    color_or_hole();
}
