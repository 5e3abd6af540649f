#pragma once

#include "models/digest/digest.h"
#include "widgets/charts/figures/figure.h"
#include "widgets/kit/saving.h"

namespace batchscope {

enum class DigestFormat { Html, Pdf };

/// By the file's ending.
std::optional<DigestFormat> digestFormatOf(const QString &fileName);

/// Draws the charts now, which only the GUI thread may do. The result makes the file.
Encode drawDigest(const Digest &digest, DigestFormat format);

// The parts that the two formats are made from.

/// A section's chart, at the size that suits it.
struct DigestPicture {
    FigurePtr figure; ///< Null for none.
    QSizeF size;

    static DigestPicture of(const Digest &digest, Digest::Picture picture, double width);
};

/// One page that runs no script and loads nothing.
QByteArray digestAsHtml(const Digest &digest);
QByteArray digestAsPdf(const Digest &digest);

} // namespace batchscope
