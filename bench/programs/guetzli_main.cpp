// Encodes a made-up picture.
#include "guetzli/processor.h"
#include "guetzli/quality.h"
#include <cstdio>
#include <functional>

int main() {
  const int Side = 32;
  std::vector<uint8_t> Pixels;
  for (int Y = 0; Y < Side; ++Y)
    for (int X = 0; X < Side; ++X)
      for (int Channel : {6 * X, X * Y, 40 * ((X ^ Y) & 5)})
        Pixels.push_back(Channel);
  guetzli::Params Settings;
  Settings.butteraugli_target = guetzli::ButteraugliScoreForQuality(95);
  guetzli::ProcessStats Statistics;
  std::string Image;
  if (!guetzli::Process(Settings, &Statistics, Pixels, Side, Side, &Image))
    return 1;
  std::printf("%zu %zx\n", Image.size(), std::hash<std::string>()(Image));
}
