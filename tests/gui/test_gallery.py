from mlexplorer.data.builtin import catalog
from mlexplorer.data.worlds import worlds
from mlexplorer.gui.shell.gallery import Gallery


def open_gallery(app):
    app.click("More data…")
    return app.window.findChild(Gallery)


def test_every_card_has_a_picture_of_its_own(app):
    gallery = open_gallery(app)
    assert set(gallery.cards) == {*catalog(), *worlds()}
    images = [picture.pixmap().toImage() for picture in gallery.pictures.values()]
    assert len({bytes(image.constBits()) for image in images}) == len(images)
    assert all(any(bytes(image.constBits())) for image in images)


def test_a_world_opens_from_its_section(app):
    app.click(open_gallery(app).cards["cliff"])
    assert app.snapshot.experiment.data == worlds()["cliff"].world


def test_a_shelfs_button_brings_it_into_sight(app):
    gallery = open_gallery(app)
    assert gallery.cards["maze"].visibleRegion().isEmpty()
    app.click("Grid worlds", within=gallery)
    assert not gallery.cards["maze"].visibleRegion().isEmpty()
