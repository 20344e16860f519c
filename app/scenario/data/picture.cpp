#include "app/scenario/data/picture.h"

#include <fmt/ranges.h>
#include <png.h>

#include <algorithm>
#include <array>

#include "app/scenario/data/exact.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

class PngReader {
 public:
  PngReader(std::string name, std::string_view bytes) : name_(std::move(name)), rest_(bytes) {
    png_set_read_fn(handles_.png, this, take);
    guarded([this] {
      png_read_info(handles_.png, handles_.info);
      png_set_expand(handles_.png);  // palettes, depths below 8 bits, and a colour that stands for transparency
      png_set_interlace_handling(handles_.png);
      png_read_update_info(handles_.png, handles_.info);
    });
    size = {png_get_image_height(handles_.png, handles_.info), png_get_image_width(handles_.png, handles_.info),
            png_get_channels(handles_.png, handles_.info)};
    sample_bytes = png_get_bit_depth(handles_.png, handles_.info) / 8;
  }

  std::vector<png_byte> samples() {
    const size_t row_bytes = size.columns * size.channels * sample_bytes;
    std::vector<png_byte> all(size.rows * row_bytes);
    std::vector<png_bytep> rows;
    for (size_t at = 0; at < all.size(); at += row_bytes) rows.push_back(&all[at]);
    guarded([&] { png_read_image(handles_.png, rows.data()); });
    return all;
  }

  PictureSize size;
  int sample_bytes = 1;

 private:
  struct Handles {
    explicit Handles(std::string* complaint)
        : png(png_create_read_struct(PNG_LIBPNG_VER_STRING, complaint, fail, [](png_structp, png_const_charp) {})),
          info(png_create_info_struct(png)) {}
    Handles(const Handles&) = delete;
    Handles& operator=(const Handles&) = delete;
    ~Handles() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png;
    png_infop info;
  };

  static void fail(png_structp png, png_const_charp words) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = words;
    png_longjmp(png, 1);
  }

  static void take(png_structp png, png_bytep to, size_t count) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "Unexpected end of file");
    std::copy_n(rest.begin(), count, to);
    rest.remove_prefix(count);
  }

  // libpng leaves by longjmp when it fails, so the calls must own nothing.
  template <typename Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(handles_.png)) != 0)  // NOLINT(modernize-avoid-setjmp-longjmp)
      refuse("picture.unreadable"_id, {{"file", name_}, {"words", complaint_}});
    calls();
  }

  std::string name_;
  std::string_view rest_;
  std::string complaint_;
  Handles handles_{&complaint_};
};

std::vector<int64_t> shape_with(const PictureSize& size, int channels) {
  return channels == 1 ? std::vector{size.rows, size.columns} : std::vector<int64_t>{size.rows, size.columns, channels};
}

// A part of a picture, or one with its rows at another length, would be nonsense. So a size must fit exactly.
int channels_for(const std::string& name, const PictureSize& size, const DataRequest& request) {
  if (!request.count) return request.channels != 0 ? request.channels : size.channels;
  const std::vector<int64_t>& shape = request.shape;
  const bool keeps_rows =
      shape.size() < 2 || (shape[0] == size.rows && (shape.size() == 2 || shape[1] == size.columns));
  for (int channels = 1; channels <= 4 && keeps_rows; ++channels) {
    const bool is_allowed = request.channels == 0 || request.channels == channels;
    if (is_allowed && *request.count == uint64_t(size.rows * size.columns * channels)) return channels;
  }
  refuse("picture.other_size"_id,
         {{"file", name},
          {"rows", size.rows},
          {"columns", size.columns},
          {"name", request.buffer},
          {"size", shape.empty() ? std::to_string(*request.count) : fmt::format("{}", fmt::join(shape, " × "))}});
}

}  // namespace

bool is_picture(const std::string& name, std::string_view bytes, int format) {
  const std::string lower = lower_case(name);
  return format > 1 && bytes.starts_with("\x89PNG") && !lower.ends_with(".bin") && !lower.ends_with(".raw");
}

PictureSize size_of_picture(const std::string& name, std::string_view bytes) { return PngReader(name, bytes).size; }

Data read_picture(const std::string& name, std::string_view bytes, const DataRequest& request) {
  PngReader reader(name, bytes);
  const PictureSize size = reader.size;
  const int channels = channels_for(name, size, request);
  const uint64_t pixels = size.rows * size.columns;
  const int element_bytes = bytes_of(request.element);
  if (pixels * std::max(channels * element_bytes, size.channels * reader.sample_bytes) > request.most_bytes)
    refuse("zip.too_large"_id, {{"file", name}, {"most", request.most_bytes}});

  const std::vector<png_byte> samples = reader.samples();
  const bool is_deep = reader.sample_bytes == 2;
  Data data{std::vector<std::byte>(pixels * channels * element_bytes), {}, shape_with(size, channels)};
  for (uint64_t pixel = 0; pixel < pixels; ++pixel) {
    const auto sample = [&](int channel) -> int64_t {
      const png_byte* at = &samples[(pixel * size.channels + channel) * reader.sample_bytes];
      return is_deep ? at[0] << 8 | at[1] : at[0];
    };
    const auto colour = [&](int channel) { return sample(size.channels < 3 ? 0 : channel); };
    const int64_t alpha = size.channels % 2 == 0 ? sample(size.channels - 1) : is_deep ? 65535 : 255;
    const std::array wanted = channels < 3 ? std::array<int64_t, 4>{grey_of(colour(0), colour(1), colour(2)), alpha}
                                           : std::array{colour(0), colour(1), colour(2), alpha};
    for (int channel = 0; channel < channels; ++channel) {
      const uint64_t index = pixel * channels + channel;
      if (store_exactly(request.element, wanted[channel], &data.bytes[index * element_bytes])) continue;
      refuse("npy.does_not_fit"_id,
             {{"file", name}, {"index", index}, {"value", wanted[channel]}, {"type", name_of(request.element)}});
    }
  }
  return data;
}

}  // namespace warploom::app
