struct Spot {
  short pixel;
  float light[2];
};
