#pragma once

#include "models/analysis/freshness.h"

#include <QFrame>

class QComboBox;
class QLabel;
class QPushButton;

namespace batchscope {

/// Which context and namespaces are shown, and how fresh they are, with Back, Forward and the search box.
class TopBar : public QFrame
{
    Q_OBJECT

public:
    /// The actions are those of the Go menu.
    TopBar(QAction *back, QAction *forward, QAction *search, QWidget *timeField);

    void setContext(const ContextLabel &context);
    void setNamespaces(const QStringList &offered, const QStringList &chosen);
    void setFreshness(const Freshness &freshness);

signals:
    void switchWanted();
    /// Empty for all.
    void namespacesChosen(const QStringList &namespaces);

private:
    QPushButton *m_context;
    QComboBox *m_namespaceBox;

    QLabel *m_demo;
    QLabel *m_insecure;
    QLabel *m_dot;
    QLabel *m_freshness;
    QList<QStringList> m_choices; ///< In step with the box.
};

} // namespace batchscope
