#pragma once

#include "models/analysis/freshness.h"

#include <QFrame>

class QComboBox;
class QLabel;
class QPushButton;

namespace batchscope {

/// The bar at the top of the window. It shows the context, the namespace filter and how fresh the data is,
/// with Back, Forward and the search box.
class TopBar : public QFrame
{
    Q_OBJECT

public:
    /// The actions are the Go menu's. The bar's buttons trigger them.
    TopBar(QAction *back, QAction *forward, QAction *search, QWidget *timeField);

    void setContext(const ContextLabel &context);
    void setNamespaces(const QStringList &offered, const QStringList &chosen);
    void setFreshness(const Freshness &freshness);

signals:
    void switchWanted();
    /// `namespaces` is empty for all namespaces.
    void namespacesChosen(const QStringList &namespaces);

private:
    QPushButton *m_context;
    QComboBox *m_namespaceBox;

    QLabel *m_demo;
    QLabel *m_insecure;
    QLabel *m_dot;
    QLabel *m_freshness;
    QList<QStringList> m_choices; ///< The namespaces of each entry of `m_namespaceBox`.
};

} // namespace batchscope
